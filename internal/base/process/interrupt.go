package process

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// UntilInterrupt returns a context that ends when the user interrupts the program, or its terminal goes.
func UntilInterrupt(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
