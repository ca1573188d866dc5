package lang

import (
	"path"
	"strings"
)

// extractComponent reads a Vue or Svelte file: its script blocks, in place so that lines stay
// right, under one symbol for the whole file.
func extractComponent(c *collector) error {
	whole := c.text
	script, markup, table := splitComponent(whole)
	name := strings.TrimSuffix(path.Base(c.file), path.Ext(c.file))
	name = strings.Join(strings.Fields(strings.ReplaceAll(name, ".", " ")), "-")
	c.define(definition{name: name, kind: Component, exported: true, end: len(whole), keyword: "<" + name + ">"})
	c.addExport(name, Default)

	c.text = script
	err := table.extract(c)
	c.text = whole
	// The markup is one last token, so that it counts in the fingerprints of the component and the file.
	if end := uint32(len(whole)); end > 0 {
		c.tokens = append(c.tokens, token{end - 1, end - 1, uint32(len(c.plain)), stringToken})
		c.plain = append(c.plain, strings.Join(strings.Fields(markup), "")...)
	}
	return err
}

// splitComponent returns the text with all but its script blocks blanked, and the rest.
func splitComponent(text string) (script, markup string, t *table) {
	var code, rest strings.Builder
	t = javascript
	for text != "" {
		start, tag := scriptStart(text)
		length := strings.Index(text[start:], "</script")
		if length < 0 {
			length = len(text) - start
		}
		switch tag = strings.ReplaceAll(tag, "'", `"`); {
		case strings.Contains(tag, `lang="tsx"`):
			t = tsx
		case strings.Contains(tag, `lang="ts"`), strings.Contains(tag, `lang="typescript"`):
			t = typescript
		}
		rest.WriteString(text[:start])
		for i := range start {
			if text[i] == '\n' {
				code.WriteByte('\n')
			} else {
				code.WriteByte(' ')
			}
		}
		code.WriteString(text[start : start+length])
		text = text[start+length:]
	}
	return code.String(), rest.String(), t
}

// scriptStart returns the offset after the next script tag outside comments, or the text's end.
func scriptStart(text string) (offset int, tag string) {
	for at := 0; at < len(text); at++ {
		switch {
		case strings.HasPrefix(text[at:], "<!--"):
			at = endAfter(text, at, "-->") - 1
		case strings.HasPrefix(text[at:], "<script>") || strings.HasPrefix(text[at:], "<script") && at+7 < len(text) && text[at+7] <= ' ':
			end := at
			for ; end < len(text) && text[end] != '>'; end++ {
				if quote := text[end]; quote == '"' || quote == '\'' {
					end = endAfter(text, end+1, string(quote)) - 1
				}
			}
			tag = text[at:end]
			if !strings.HasSuffix(tag, "/") && !strings.Contains(tag, "json") {
				return min(end+1, len(text)), tag
			}
			at = end
		}
	}
	return len(text), ""
}
