package lang

import (
	"errors"
	"fmt"
	"time"
	"unsafe"
)

// Version changes whenever the Facts of some text change, so that stored ones are made again.
const Version = 16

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
	language := parserFor(file, text)
	c.facts.Language = language.name
	if language.extract == nil {
		c.addProse()
	} else if err := language.extract(c); err != nil {
		return err
	}
	c.isCode = language.extract != nil && language.features&Prose == 0
	read(c)
	c.release()
	return nil
}
