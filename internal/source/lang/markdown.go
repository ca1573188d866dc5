package lang

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// maxHeading bounds a heading's name, in bytes.
const maxHeading = 160

// extractMarkdown gives each heading the lines up to the next heading of its level or above.
func extractMarkdown(c *collector) error {
	c.addProse()
	source := []byte(c.text)
	for i := range frontMatterLength(c.text) {
		source[i] = '\n'
	}
	flattenDeepLines(source)
	var open []struct{ symbol, level int }
	closeDownTo := func(level, end int) {
		for ; len(open) > 0 && open[len(open)-1].level >= level; open = open[:len(open)-1] {
			at := open[len(open)-1].symbol
			c.spans[at].end = end
			c.facts.Symbols[at].EndLine = c.lastLine(c.spans[at])
		}
	}
	for block := blockParser().Parse(text.NewReader(source)).FirstChild(); block != nil; block = block.NextSibling() {
		heading, ok := block.(*ast.Heading)
		if !ok || heading.Lines().Len() == 0 {
			continue
		}
		name := headingName(string(heading.Lines().Value(source)))
		line := c.line(heading.Lines().At(0).Start)
		closeDownTo(heading.Level, c.starts[line-1])
		open = append(open, struct{ symbol, level int }{len(c.spans), heading.Level})
		c.spans = append(c.spans, span{start: c.starts[line-1]})
		c.facts.Symbols = append(c.facts.Symbols, Symbol{
			Name: name, Kind: Heading, Line: line, DocLine: line, Exported: true,
			Signature: strings.Repeat("#", heading.Level) + " " + name,
		})
	}
	closeDownTo(0, len(c.text))
	return nil
}

// blockParser leaves inline syntax alone, which is most of a Markdown parser's work.
func blockParser() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
}

// flattenDeepLines turns lines nested beyond any real document into plain text, since the
// parser would take quadratic time on them.
func flattenDeepLines(source []byte) {
	const maxMarkers = 120
	for line := range bytes.Lines(source) {
		if len(line)-len(bytes.TrimLeft(line, "> \t-+*.)0123456789")) > maxMarkers && bytes.ContainsAny(bytes.Trim(line, "-*\r\n"), "> \t") {
			line[0] = 'x'
		}
	}
}

func headingName(raw string) string {
	name := strings.Join(strings.Fields(raw), " ")
	return strings.ToValidUTF8(name[:min(len(name), maxHeading)], "")
}

// frontMatterLength finds a leading YAML block, whose last line would otherwise read as a heading.
func frontMatterLength(source string) int {
	length := 0
	for line := range strings.Lines(source) {
		isFence := strings.TrimRight(line, " \r\n") == "---"
		if length == 0 && !isFence {
			break
		}
		if length > 0 && isFence {
			return length + len(line)
		}
		length += len(line)
	}
	return 0
}
