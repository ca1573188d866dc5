// Package safeyaml reads YAML from a repository in bounded time and memory. The parser alone takes
// gigabytes on deep nesting, and for ever on aliases of aliases.
package safeyaml

import (
	"fmt"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
)

// The limits of one document.
const (
	mostTokens  = 20_000
	mostDepth   = 64
	mostAliases = 20
)

// Check refuses a text past the limits. Its error starts with the line's number and a colon.
func Check(text []byte) error {
	var brackets, inLine, line, aliases int
	for n, t := range lexer.Tokenize(string(text)) {
		if t.Position.Line != line {
			line = t.Position.Line
			inLine = 0
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(brackets-1, 0)
		case token.SequenceEntryType, token.MappingKeyType:
			inLine++
		case token.AliasType:
			aliases++
		default:
		}
		switch {
		case brackets+inLine > mostDepth:
			return fmt.Errorf("%d: nested more than %d deep; flatten it", line, mostDepth)
		case aliases > mostAliases:
			return fmt.Errorf("%d: more than %d aliases; write some out", line, mostAliases)
		case n >= mostTokens:
			return fmt.Errorf("%d: more than %d keys, values and marks; shorten it", line, mostTokens)
		}
	}
	return nil
}

// Unmarshal is yaml.Unmarshal behind Check.
func Unmarshal(text []byte, into any) (err error) {
	// The decoder panics on some input, such as a tagged word where a list should be.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("not readable as YAML (%v); check its lists and tags", cause)
		}
	}()
	if err := Check(text); err != nil {
		return err
	}
	return yaml.Unmarshal(text, into)
}
