// Cairn gives coding agents, and the people beside them, lasting knowledge of a repository.
package main

import (
	"context"
	"os"
	"runtime"

	"cairn/internal/frontend/cli"
)

// The ballast is never touched, so it takes no real memory. It counts as live heap, which keeps the
// collector out of short commands and lets it run less often while indexing.
const ballastSize = 24 << 20

func main() {
	ballast := make([]byte, ballastSize)
	code := cli.Main(context.Background(), os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr})
	runtime.KeepAlive(ballast)
	os.Exit(code)
}
