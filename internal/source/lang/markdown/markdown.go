// Package markdown reads the headings of Markdown.
package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"cairn/internal/source/lang/facts"
	"cairn/internal/source/lang/walk"
)

// maxHeading bounds a heading's name, in bytes.
const maxHeading = 160

// Extract gives each heading the lines up to the next heading of its level or above.
func Extract(c *walk.Collector) error {
	c.AddProse()
	source := []byte(c.Text)
	for i := range frontMatterLength(c.Text) {
		source[i] = '\n'
	}
	flattenDeepLines(source)
	var open []struct{ symbol, level int }
	closeDownTo := func(level, end int) {
		for ; len(open) > 0 && open[len(open)-1].level >= level; open = open[:len(open)-1] {
			at := open[len(open)-1].symbol
			c.Spans[at].End = end
			c.Facts.Symbols[at].EndLine = c.LastLine(c.Spans[at])
		}
	}
	for block := blockParser().Parse(text.NewReader(source)).FirstChild(); block != nil; block = block.NextSibling() {
		heading, ok := block.(*ast.Heading)
		if !ok || heading.Lines().Len() == 0 {
			continue
		}
		name := headingName(string(heading.Lines().Value(source)))
		line := c.Line(heading.Lines().At(0).Start)
		closeDownTo(heading.Level, c.Starts[line-1])
		open = append(open, struct{ symbol, level int }{len(c.Spans), heading.Level})
		c.Spans = append(c.Spans, walk.Span{Start: c.Starts[line-1]})
		c.Facts.Symbols = append(c.Facts.Symbols, facts.Symbol{
			Name: name, Kind: facts.Heading, Line: line, DocLine: line, Exported: true,
			Signature: strings.Repeat("#", heading.Level) + " " + name,
		})
	}
	closeDownTo(0, len(c.Text))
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
		if len(line)-len(bytes.TrimLeft(line, "> \t-+*.)0123456789")) > maxMarkers &&
			bytes.ContainsAny(bytes.Trim(line, "-*\r\n"), "> \t") {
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
