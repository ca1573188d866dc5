package resolve

import (
	"bytes"
	"errors"

	"github.com/tailscale/hujson"
)

// jsonValue keeps an object's members in order, which decides among a package's export conditions.
// Asking it for what it lacks gives the zero value.
type jsonValue struct {
	text    string
	items   []jsonValue
	members []jsonMember
}

type jsonMember struct {
	name  string
	value jsonValue
}

func (v jsonValue) get(name string) jsonValue {
	for _, m := range v.members {
		if m.name == name {
			return m.value
		}
	}
	return jsonValue{}
}

// texts reads a string or a list of strings.
func (v jsonValue) texts() (texts []string) {
	if v.text != "" {
		return []string{v.text}
	}
	for _, item := range v.items {
		texts = append(texts, item.text)
	}
	return texts
}

// maxBrackets keeps a hostile manifest from exhausting the parser's stack.
const maxBrackets = 50_000

// json reads a file that may have comments and trailing commas. A missing or broken one is empty.
func (r *Resolver) json(file string) jsonValue {
	return remember(r, question{"json", file, ""}, func() jsonValue {
		text := r.text(file)
		if text == nil {
			return jsonValue{}
		}
		value, _ := parseJSON(text) // Check reports the error.
		return value
	})
}

func parseJSON(text []byte) (jsonValue, error) {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxBrackets {
		return jsonValue{}, errors.New("too many objects and lists")
	}
	document, err := hujson.Parse(append(text, '\n'))
	if err != nil {
		return jsonValue{}, err
	}
	return convert(document), nil
}

func convert(value hujson.Value) (v jsonValue) {
	switch inner := value.Value.(type) {
	case hujson.Literal:
		if inner.Kind() == '"' {
			v.text = inner.String()
		}
	case *hujson.Array:
		for _, element := range inner.Elements {
			v.items = append(v.items, convert(element))
		}
	case *hujson.Object:
		for _, m := range inner.Members {
			v.members = append(v.members, jsonMember{convert(m.Name).text, convert(m.Value)})
		}
	}
	return v
}
