package lang

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"time"
	"unsafe"
)

// Version changes whenever the Facts of some text change, so that stored ones are made again.
const Version = 15

// The bounds of one parse.
const (
	// ParseLimit is the longest that a parse may take.
	ParseLimit = 5 * time.Second
	// memoryLimit is the most that a syntax tree may take, in bytes.
	memoryLimit = 192 << 20
	// depthLimit is the deepest nesting that is followed.
	depthLimit = 1500
)

// The reasons for which a file is not parsed.
var (
	ErrTimeout    = errors.New("parsing took more than 5 seconds")
	ErrTooComplex = errors.New("too deeply nested or too dense to parse")
)

// language is one row of the registry.
type language struct {
	name string
	// extract reports the file's tokens, then its structure, to the collector.
	extract func(*collector) error
}

// lookUp is the registry. It is a switch so that start-up builds nothing.
func lookUp(file string) language {
	switch strings.ToLower(path.Ext(file)) {
	case ".go":
		return language{"go", extractGo}
	case ".py", ".pyi", ".pyw":
		return language{"python", python.extract}
	case ".ts", ".mts", ".cts":
		return language{"typescript", typescript.extract}
	case ".tsx":
		return language{"typescript", tsx.extract}
	case ".js", ".jsx", ".mjs", ".cjs":
		return language{"javascript", javascript.extract}
	case ".java":
		return language{"java", java.extract}
	case ".rs":
		return language{"rust", rust.extract}
	case ".c":
		return language{"c", isoC.extract}
	case ".h":
		return language{"c", extractHeader}
	case ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".ipp":
		return language{"cpp", cpp.extract}
	case ".cs":
		return language{"csharp", csharp.extract}
	case ".rb", ".rake":
		return language{"ruby", ruby.extract}
	case ".php":
		return language{"php", php.extract}
	case ".kt", ".kts":
		return language{"kotlin", kotlin.extract}
	case ".swift":
		return language{"swift", swift.extract}
	case ".vue":
		return language{"vue", extractComponent}
	case ".svelte":
		return language{"svelte", extractComponent}
	case ".md", ".markdown", ".mdx":
		return language{"markdown", extractMarkdown}
	}
	return language{}
}

// Detect names the language of a path, or returns "" if none has a parser.
func Detect(file string) string { return lookUp(file).name }

// DetectText is Detect for a file whose text is at hand, so it also knows a script by its first line.
func DetectText(file string, text []byte) string { return Detect(file + scriptExtension(file, text)) }

// Parse extracts the Facts of a text in UTF-8. A file without a parser gets only a Fingerprint.
// It is safe for concurrent use, and keeps no reference to text.
func Parse(file string, text []byte) (facts *Facts, err error) {
	err = collect(file, text, func(c *collector) { facts = c.finish() })
	return facts, err
}

func collect(file string, text []byte, read func(*collector)) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			err = fmt.Errorf("the parser gave up: %w", cause)
		default:
			err = fmt.Errorf("the parser gave up: %v", cause)
		}
	}()
	// Whatever leaves the collector is cloned, so the text need not be copied.
	c := newCollector(file, unsafe.String(unsafe.SliceData(text), len(text)))
	language := lookUp(file + scriptExtension(file, text))
	c.facts.Language = language.name
	if language.extract == nil {
		c.addProse()
	} else if err := language.extract(c); err != nil {
		return err
	}
	read(c)
	c.release()
	return nil
}
