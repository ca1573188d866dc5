// Cairn gives coding agents, and the people beside them, lasting knowledge of a repository.
package main

import (
	"context"
	"os"

	"cairn/internal/cli"
)

func main() {
	os.Exit(cli.Main(context.Background(), os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
