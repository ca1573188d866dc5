package md

import (
	"strings"

	"cairn/internal/base/charset"
)

// encoding is how a file was saved, so that it can be saved the same way again.
type encoding struct {
	bom charset.BOM
	// cr is set for a file whose lines end in a carriage return alone.
	cr bool
}

func decode(data []byte) (string, encoding) {
	text, bom := charset.ForEditing(data)
	cr := !strings.Contains(text, "\n") && strings.Contains(text, "\r")
	if cr {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return text, encoding{bom, cr}
}

func (e encoding) encode(text string) []byte {
	if e.cr {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	return e.bom.Encode(text)
}
