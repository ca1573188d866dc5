// Package charset turns the bytes of a file into UTF-8 text with the same lines.
package charset

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// sniffLength is how far git looks for a NUL byte, too.
const sniffLength = 8000

// Decode returns data as UTF-8 without a byte order mark, or false if it is binary. It knows
// UTF-8, UTF-16 and UTF-32, and reads anything else as Windows-1252, which keeps all ASCII and
// every line end in place. The result may share memory with data.
func Decode(data []byte) ([]byte, bool) {
	if wide := wideEncoding(data); wide != nil {
		text, err := wide.NewDecoder().Bytes(data)
		if err != nil {
			return nil, false
		}
		data = text
	}
	data = bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	if bytes.IndexByte(data[:min(len(data), sniffLength)], 0) >= 0 {
		return nil, false
	}
	if !utf8.Valid(data) {
		data = repair(data)
	}
	if bytes.IndexByte(data, '\n') < 0 && bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	return data, true
}

// repair keeps the valid sequences, because one stray byte is commoner than a whole legacy file.
func repair(data []byte) []byte {
	text := make([]byte, 0, len(data)+len(data)/8)
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		text = utf8.AppendRune(text, r)
		data = data[size:]
	}
	return text
}

func wideEncoding(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\xff\xfe")), asciiInPairs(data, 0):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")), asciiInPairs(data, 1):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// asciiInPairs spots UTF-16 without a mark: it opens with printable ASCII beside zero bytes.
func asciiInPairs(data []byte, offset int) bool {
	if len(data) < 8 || len(data)%2 != 0 {
		return false
	}
	for i := 0; i < min(len(data), 32); i += 2 {
		c := data[i+offset]
		if data[i+1-offset] != 0 || c > '~' || c < ' ' && c != '\n' && c != '\r' && c != '\t' {
			return false
		}
	}
	return true
}
