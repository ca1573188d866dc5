package coverage

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
)

// maxDepth bounds the nesting of elements.
const maxDepth = 100

// xmlReader reads Cobertura, JaCoCo and Clover. Go's decoder never loads a DTD, and refuses any
// entity but XML's own five.
type xmlReader struct {
	*Profile
	open         []string
	folder, file string
}

func (r *Profile) readXML(text []byte) (int, error) {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	// The text is UTF-8 by now, whatever it declares.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	x := xmlReader{Profile: r}
	for {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			err = x.enter(token)
		case xml.EndElement:
			x.open = x.open[:len(x.open)-1]
		case xml.CharData:
			if source := slashed(string(token)); x.parent() == "source" && source != "" {
				r.Sources = append(r.Sources, source)
			}
		}
		line, _ := decoder.InputPos()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return syntax.Line, errors.New("malformed XML: " + syntax.Msg)
		}
		switch {
		case errors.Is(err, io.EOF) && r.Format == "":
			return 1, errUnknown
		case errors.Is(err, io.EOF):
			return 0, nil
		case err != nil:
			return line, err
		}
	}
}

func (x *xmlReader) parent() string {
	if len(x.open) == 0 {
		return ""
	}
	return x.open[len(x.open)-1]
}

func (x *xmlReader) enter(element xml.StartElement) error {
	get := func(name string) string {
		for _, attribute := range element.Attr {
			if attribute.Name.Local == name {
				return attribute.Value
			}
		}
		return ""
	}
	place := x.parent() + ">" + element.Name.Local
	x.open = append(x.open, element.Name.Local)
	if len(x.open) > maxDepth {
		return errors.New("the elements are nested too deeply")
	}
	switch place {
	case ">report":
		x.Format = "jacoco"
	case "coverage>packages":
		x.Format = "cobertura"
	case "coverage>project":
		x.Format = "clover"
	case "report>package", "group>package":
		x.folder = slashed(get("name"))
	case "package>sourcefile":
		// Pester repeats the end of the package's name in the file's.
		x.file = path.Join(x.folder, path.Base(slashed(get("name"))))
	case "classes>class":
		x.file = get("filename")
	case "project>file", "package>file":
		x.file = cmp.Or(get("path"), get("name"))
	case "sourcefile>line":
		return x.markText(x.file, get("nr"), cmp.Or(get("ci"), "0"))
	case "lines>line":
		if !slices.Contains(x.open, "method") {
			return x.markText(x.file, get("number"), get("hits"))
		}
	case "file>line":
		if !strings.EqualFold(get("type"), "method") && !slices.Contains(x.open, "testproject") {
			return x.markText(x.file, get("num"), cmp.Or(get("count"), get("truecount"), "0"),
				cmp.Or(get("count"), get("falsecount"), "0"))
		}
	}
	return nil
}
