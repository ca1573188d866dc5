package md

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// encoding is how a file was saved, so that it can be saved the same way again.
type encoding struct {
	bom string
	// cr is set for a file whose lines end in a carriage return alone.
	cr bool
}

const (
	bomUTF8    = "\xef\xbb\xbf"
	bomUTF16LE = "\xff\xfe"
	bomUTF16BE = "\xfe\xff"
)

func byteOrder(bom string) unicode.Endianness {
	if bom == bomUTF16BE {
		return unicode.BigEndian
	}
	return unicode.LittleEndian
}

func decode(data []byte) (string, encoding) {
	text := string(data)
	var enc encoding
	switch bom := text[:min(2, len(text))]; {
	case strings.HasPrefix(text, bomUTF8):
		text = text[len(bomUTF8):]
		enc.bom = bomUTF8
	case bom == bomUTF16LE || bom == bomUTF16BE:
		wide, err := unicode.UTF16(byteOrder(bom), unicode.IgnoreBOM).NewDecoder().String(text[2:])
		if err == nil && bytes.Equal(encoding{bom: bom}.encode(wide), data) {
			text = wide
			enc.bom = bom
		}
	}
	if !strings.Contains(text, "\n") && strings.Contains(text, "\r") {
		text = strings.ReplaceAll(text, "\r", "\n")
		enc.cr = true
	}
	return text, enc
}

func (e encoding) encode(text string) []byte {
	if e.cr {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	if e.bom == bomUTF16LE || e.bom == bomUTF16BE {
		// The encoder cannot fail: it replaces what is not UTF-8.
		text, _ = unicode.UTF16(byteOrder(e.bom), unicode.IgnoreBOM).NewEncoder().String(text)
	}
	return append(append(make([]byte, 0, len(e.bom)+len(text)), e.bom...), text...)
}
