package ruby

import (
	"strings"

	. "cairn/internal/source/lang/walk"
)

// ExtractTemplate reads the Ruby between the tags of an ERB file. The whole text counts for its fingerprint.
func ExtractTemplate(c *Collector) error {
	whole := c.Text
	c.Text = embeddedCode(whole)
	err := Language.Extract(c)
	c.Text = whole
	c.Facts.Partial = false // A template's pieces need not make a program.
	c.AddTrailer(strings.Join(strings.Fields(whole), ""))
	return err
}

// embeddedCode blanks all but the code, and ends each piece of it with a line break.
func embeddedCode(text string) string {
	p := Patch{Text: text}
	for at := 0; at < len(text); {
		start := EndAfter(text, at, "<%")
		end := EndAfter(text, start, "%>")
		p.Blank(at, end-at)
		if code, closed := strings.CutSuffix(text[start:end], "%>"); closed && !strings.HasPrefix(code, "#") &&
			!strings.HasPrefix(code, "%") {
			plain := strings.TrimLeft(code, "=-")
			p.Put(start+len(code)-len(plain), strings.TrimSuffix(plain, "-")+"\n")
		}
		at = end
	}
	return p.String()
}
