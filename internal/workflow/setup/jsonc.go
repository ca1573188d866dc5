package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// settings is a JSON file with comments, edited so that removing an addition gives back every byte.
type settings struct {
	root hujson.Value
	// newline and indent are the file's own.
	newline, indent string
}

// maxBrackets keeps the parser, which recurses, from running out of stack.
const maxBrackets = 20_000

func parseSettings(text string) (*settings, error) {
	if strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets {
		return nil, fmt.Errorf("more than %d objects and lists", maxBrackets)
	}
	s := &settings{newline: newlineOf(text), indent: "  "}
	// Only spaces and comments.
	if blank, err := hujson.Parse([]byte(text + "\n0")); err == nil && blank.Value.Kind() == '0' {
		text = endLine(text) + "{}" + s.newline
	}
	var err error
	s.root, err = hujson.Parse([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("a syntax error at %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	top, ok := s.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("line 1 starts no JSON object")
	}
	if len(top.Members) > 0 {
		_, lead := splitLastLine(top.Members[0].Name.BeforeExtra)
		s.indent = cmp.Or(strings.TrimLeft(string(lead), "\r\n"), s.indent)
	}
	return s, nil
}

func (s *settings) String() string { return string(s.root.Pack()) }

// splitLastLine parts the spaces and comments between two values before their last line end, if only spaces follow it.
func splitLastLine(extra hujson.Extra) (comments, lead hujson.Extra) {
	at := bytes.LastIndexByte(extra, '\n')
	if at < 0 || len(bytes.TrimSpace(extra[at:])) > 0 {
		return extra, nil
	}
	if at > 0 && extra[at-1] == '\r' {
		at--
	}
	return extra[:at:at], extra[at:]
}

// entries views an object or an array alike. An entry starts at its name or value, and ends at its value.
type entries struct {
	first, last []*hujson.Value
	closing     *hujson.Extra
}

func entriesOf(v *hujson.Value) (e entries) {
	switch container := v.Value.(type) {
	case *hujson.Object:
		for i := range container.Members {
			e.first = append(e.first, &container.Members[i].Name)
			e.last = append(e.last, &container.Members[i].Value)
		}
		e.closing = &container.AfterExtra
	case *hujson.Array:
		for i := range container.Elements {
			e.first = append(e.first, &container.Elements[i])
		}
		e.last = e.first
		e.closing = &container.AfterExtra
	}
	return e
}

// member finds the last member of a name, which is the one that clients read, or gives -1.
func member(v *hujson.Value, name string) (int, *hujson.Value) {
	if object, ok := v.Value.(*hujson.Object); ok {
		for i, m := range slices.Backward(object.Members) {
			if m.Name.Value.(hujson.Literal).String() == name {
				return i, &object.Members[i].Value
			}
		}
	}
	return -1, nil
}

// push appends value to a container at this depth, under name if it is an object.
func (s *settings) push(container *hujson.Value, depth int, name string, value any) *hujson.Value {
	e := entriesOf(container)
	lead := strings.Repeat(s.indent, depth+1)
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	var before hujson.Extra
	if comments, closingLead := splitLastLine(*e.closing); closingLead != nil ||
		len(e.first) == 0 && len(comments) == 0 {
		encoder.SetIndent(lead, s.indent)
		if closingLead == nil {
			closingLead = hujson.Extra(s.newline + strings.Repeat(s.indent, depth))
		}
		before = slices.Concat(comments, []byte(s.newline+lead))
		*e.closing = closingLead
	}
	_ = encoder.Encode(value) // The values are this package's own, and valid.
	added, _ := hujson.Parse([]byte(strings.ReplaceAll(strings.TrimSpace(encoded.String()), "\n", s.newline)))
	if n := len(e.last); n > 0 && e.last[n-1].AfterExtra != nil { // That is how a trailing comma is kept.
		added.AfterExtra = hujson.Extra{}
	}
	switch container := container.Value.(type) {
	case *hujson.Object:
		added.BeforeExtra = hujson.Extra(" ")
		container.Members = append(container.Members, hujson.ObjectMember{
			Name: hujson.Value{BeforeExtra: before, Value: hujson.String(name)}, Value: added,
		})
	case *hujson.Array:
		added.BeforeExtra = before
		container.Elements = append(container.Elements, added)
	}
	return entriesOf(container).last[len(e.last)]
}

// drop removes a container's entry, and keeps the comments before it.
func drop(container *hujson.Value, i int) {
	e := entriesOf(container)
	comments, lead := splitLastLine(e.first[i].BeforeExtra)
	next := e.closing
	if i+1 < len(e.first) {
		next = &e.first[i+1].BeforeExtra
	} else if i > 0 && e.last[i].AfterExtra == nil {
		comments = slices.Concat(e.last[i-1].AfterExtra, comments)
		e.last[i-1].AfterExtra = nil
	}
	// A line comment keeps its line end, or it would swallow what follows.
	restOfLine, _, ended := bytes.Cut(*next, []byte("\n"))
	if bytes.Contains(comments, []byte("//")) && (!ended || len(bytes.TrimSpace(restOfLine)) > 0) {
		comments = slices.Concat(comments, lead)
	}
	*next = slices.Concat(comments, *next)
	if len(e.first) == 1 && len(bytes.TrimSpace(*next)) == 0 {
		*next = nil
	}
	switch container := container.Value.(type) {
	case *hujson.Object:
		container.Members = slices.Delete(container.Members, i, i+1)
	case *hujson.Array:
		container.Elements = slices.Delete(container.Elements, i, i+1)
	}
}

// reach returns the container at a path of names, making what is missing. The last is of empty's kind.
func (s *settings) reach(path []string, empty string) (*hujson.Value, error) {
	at := &s.root
	for depth, name := range path {
		want := "{}"
		if depth == len(path)-1 {
			want = empty
		}
		_, next := member(at, name)
		if next == nil {
			next = s.push(at, depth, name, json.RawMessage(want))
		} else if next.Value.Kind() != hujson.Kind(want[0]) {
			s.root.UpdateOffsets()
			return nil, fmt.Errorf("%q at line %d is not of the form %s",
				name, 1+strings.Count(s.String()[:next.StartOffset], "\n"), want)
		}
		at = next
	}
	return at, nil
}

// bare reports whether a container holds neither entries nor comments.
func bare(v *hujson.Value) bool {
	e := entriesOf(v)
	return e.closing != nil && len(e.first)+len(bytes.TrimSpace(*e.closing)) == 0
}

// prune removes what remove finds in the container at a path, and then the containers that this left bare.
func prune(v *hujson.Value, path []string, remove func(*hujson.Value) bool) bool {
	if len(path) == 0 {
		return remove(v)
	}
	i, next := member(v, path[0])
	if next == nil || !prune(next, path[1:], remove) {
		return false
	}
	if bare(next) {
		drop(v, i)
	}
	return true
}

// means reports whether a value is the given one, however it is laid out.
func means(v *hujson.Value, value any) bool {
	plain := v.Clone()
	plain.Minimize()
	encoded, _ := json.Marshal(value)
	var a, b any
	return json.Unmarshal(plain.Pack(), &a) == nil && json.Unmarshal(encoded, &b) == nil && reflect.DeepEqual(a, b)
}
