package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

const (
	barWidth = 24
	// barPause spaces the redraws, and keeps the bar away from a sync that is over at once.
	barPause = 100 * time.Millisecond
	// barFiles is the size of sync that gets its bar without that pause.
	barFiles = 200
)

// progressBar returns a function that draws a sync's progress, or nil when out is no terminal.
func progressBar(out io.Writer) func(done, total int) {
	if !isTerminal(out) {
		return nil
	}
	last := time.Now()
	shown := false
	return func(done, total int) {
		switch {
		case done >= total && shown:
			_, _ = io.WriteString(out, "\r\x1b[K")
			shown = false
		case done < total && (time.Since(last) >= barPause || !shown && total >= barFiles):
			filled := done * barWidth / total
			_, _ = fmt.Fprintf(out, "\rindexing [%s%s] %d/%d files", strings.Repeat("#", filled),
				strings.Repeat(" ", barWidth-filled), done, total)
			last = time.Now()
			shown = true
		}
	}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
