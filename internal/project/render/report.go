package render

import "fmt"

// Report is the answer of report.
type Report struct {
	Path string `json:"path"`
	Size int    `json:"size_bytes"`
}

// Text implements Answer.
func (a *Report) Text() string { return fmt.Sprintf("wrote %s (%d kB)\n", Path(a.Path), a.Size/1000) }
