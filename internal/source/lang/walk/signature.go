package walk

import (
	"cmp"
	"slices"
	"strings"

	"cairn/internal/base/secret"
	"cairn/internal/source/lang/facts"
)

// The longest signatures, in bytes. Of a value, the start of its first line is enough.
const (
	maxSignature      = 220
	maxValueSignature = 100
	// maxShownNumber is the longest number shown; a longer one could be a key or an account.
	maxShownNumber = 7
)

// signature puts the head of a definition on one line, without comments and without any
// literal that could be a secret.
func (c *Collector) signature(d Definition) string {
	limit := maxSignature
	lineEnd := len(c.Text)
	if d.Kind == facts.Const || d.Kind == facts.Variable || d.Kind == facts.Field {
		limit = maxValueSignature
		lineEnd = c.Starts[c.Line(d.Start)]
	}
	var buffer [maxSignature + 64]byte
	line := append(buffer[:0], d.Keyword...)
	previousEnd := uint32(d.Start)
	for _, t := range c.Tokens[c.tokenAt(d.Start):] {
		if int(t.Start) >= d.Body {
			break
		}
		text := c.Text[t.Start:t.End]
		switch {
		case text == "":
			continue
		case t.class != stringToken && strings.ContainsAny(text, "\r\n"): // Elixir's "key:" takes the space after it.
			text = cmp.Or(strings.Join(strings.Fields(text), " "), " ")
		case t.isType && isHarmless(text) && !namesSecret(string(line)):
		case t.class == stringToken:
			text = `"…"`
		case t.class == numberToken && (len(text) > maxShownNumber || namesSecret(string(line))):
			text = "…"
		}
		if t.Start > previousEnd && len(line) > 0 && needsSpace(line[len(line)-1], text[0]) {
			line = append(line, ' ')
		}
		if len(line)+len(text) > limit || int(t.Start) >= lineEnd {
			return strings.TrimRight(string(line), " ") + " …"
		}
		line = append(line, text...)
		previousEnd = t.End
	}
	return strings.TrimRight(string(line), " :;={,")
}

// isHarmless reports whether a string is short, on one line, and has no word that looks like a key.
func isHarmless(text string) bool {
	const longest = 60
	words := strings.FieldsFunc(text, func(r rune) bool { return !IsNamePart(r) })
	return len(text) <= longest && !strings.ContainsAny(text, "\r\n") && !slices.ContainsFunc(words, secret.Shaped) &&
		secret.RedactCode(text) == text
}

func needsSpace(before, after byte) bool {
	return before != '(' && before != '[' && after != ')' && after != ']' && after != ',' && after != '.'
}

func namesSecret(text string) bool {
	words := strings.FieldsFunc(splitCamel(text), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool {
		switch word {
		case "password", "passwd", "passcode", "pwd", "pin", "secret", "otp":
			return true
		}
		return false
	})
}

// splitCamel lowers ASCII text and puts a space where a capital follows a small letter.
func splitCamel(text string) string {
	out := make([]byte, 0, len(text)+8)
	for i := range len(text) {
		b := text[i]
		if b >= 'A' && b <= 'Z' {
			if i > 0 && text[i-1] >= 'a' && text[i-1] <= 'z' {
				out = append(out, ' ')
			}
			b |= 0x20
		}
		out = append(out, b)
	}
	return string(out)
}
