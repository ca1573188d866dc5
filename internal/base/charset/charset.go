// Package charset turns the bytes of a file into text, and back.
package charset

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// sniffLength is how far git looks for a NUL byte, too.
const sniffLength = 8000

// Decoder reads UTF-8, or UTF-16 that starts with a byte order mark. It drops the mark, and never
// fails: a stray byte becomes U+FFFD, or stays as it is in a file that is marked as UTF-8.
func Decoder() transform.Transformer { return unicode.BOMOverride(unicode.UTF8.NewDecoder()) }

// Decode returns data as text, or false if it is binary. Lines that end in CR alone get LF instead.
func Decode(data []byte) ([]byte, bool) {
	text, _, _ := transform.Bytes(Decoder(), data)
	if bytes.IndexByte(text[:min(len(text), sniffLength)], 0) >= 0 {
		return nil, false
	}
	if bytes.IndexByte(text, '\n') < 0 {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return text, true
}

// BOM is the byte order mark that a file starts with, or "" for none.
type BOM string

// The byte order marks.
const (
	UTF8    BOM = "\xef\xbb\xbf"
	UTF16LE BOM = "\xff\xfe"
	UTF16BE BOM = "\xfe\xff"
)

// ForEditing returns a text from which bom.Encode gives data back exactly. Stray bytes stay in it.
func ForEditing(data []byte) (text string, bom BOM) {
	for _, bom := range []BOM{UTF8, UTF16LE, UTF16BE} {
		if !bytes.HasPrefix(data, []byte(bom)) {
			continue
		}
		decoded, _, _ := transform.Bytes(Decoder(), data)
		if bytes.Equal(bom.Encode(string(decoded)), data) {
			return string(decoded), bom
		}
	}
	return string(data), ""
}

// Encode returns the file that starts with the mark and holds text.
func (bom BOM) Encode(text string) []byte {
	// The encoders cannot fail: they replace what is not UTF-8.
	switch bom {
	case UTF16LE:
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(text)
	case UTF16BE:
		text, _ = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String(text)
	default:
	}
	return append([]byte(bom), text...)
}

// FromWindows1252 converts the bytes that are not UTF-8. It keeps the rest, because Cairn adds its
// entries in UTF-8 to a file in any encoding.
func FromWindows1252(text string) string {
	out := make([]byte, 0, len(text))
	for at, r := range text {
		if _, size := utf8.DecodeRuneInString(text[at:]); r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(text[at])
		}
		out = utf8.AppendRune(out, r)
	}
	return string(out)
}
