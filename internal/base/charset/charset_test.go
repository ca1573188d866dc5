package charset

import (
	"bytes"
	"testing"
)

func TestDecode(t *testing.T) {
	for data, want := range map[string]string{
		"\xef\xbb\xbfa\r\nb": "a\r\nb", "caf\xe9 é": "caf\ufffd é", "\xff\xfea\x00\n\x00": "a\n", "\xfe\xff\x00a": "a",
		"a\rb\r": "a\nb\n", "": "",
	} {
		if got, ok := Decode([]byte(data)); !ok || string(got) != want {
			t.Errorf("Decode(%q) = %q, %v; want %q", data, got, ok, want)
		}
	}
	if _, ok := Decode([]byte("\x7fELF\x02\x01\x01\x00\x00\x00")); ok {
		t.Error("a binary was read as text")
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\xff\xfea\x00\x00\xd8"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if text, bom := ForEditing(data); !bytes.Equal(bom.Encode(text), data) {
			t.Errorf("%q became %q", data, bom.Encode(text))
		}
	})
}
