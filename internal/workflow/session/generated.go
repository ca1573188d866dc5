package session

import (
	"bytes"
	"context"

	"cairn/internal/analysis/change"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
)

// warnOfGenerated says once that a file about to be edited is generated.
func (t *turn) warnOfGenerated(ctx context.Context) (text string) {
	for _, path := range t.event.Files {
		// Most files are not, and the index need not be opened to know that.
		content := current(t.Project, path)
		flags := files.PathFlags(path) | files.TextFlags(content, bytes.Count(content, []byte("\n")),
			files.Categorize(path))
		if flags&files.Generated == 0 || files.Language(path) == "" || content == nil || !t.tell("generated "+path) {
			continue
		}
		var origin change.Origin
		if s, err := t.CodeSnapshot(ctx); err == nil && s.Index.File(path) != nil {
			origin = change.OriginOf(s.Index, s.Index.File(path))
		}
		text += "Cairn: an edit to " + render.Path(path) + " may be overwritten: " + render.Visible(origin.Advice()) +
			".\n"
	}
	return text
}
