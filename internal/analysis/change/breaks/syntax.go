package breaks

import (
	"encoding/json"
	"errors"
	"path"
	"strings"

	"github.com/tailscale/hujson"

	"cairn/internal/analysis/change"
	"cairn/internal/analysis/health/check"
	"cairn/internal/source/files"
	"cairn/internal/source/lang"
)

// isSample is true of a test's data, which may be broken on purpose.
func isSample(file string) bool {
	return files.Categorize(file) == files.Test && (!files.IsTestCase(file) || files.TestSubject(path.Base(file)) == "")
}

// syntax reports the files that parsed before, or are new, and do not parse now.
func (f *finder) syntax() error {
	for _, file := range f.Files {
		if path.Ext(file.Path) == ".json" {
			f.jsonSyntax(file)
		}
		if !file.After.Facts.Partial {
			continue
		}
		name := f.Index.ReadAs(file.Path)
		fault := lang.FirstFault(name, []byte(file.After.Text))
		if file.Before.Facts.Partial && (!fault.Certain || lang.FirstFault(name, []byte(file.Before.Text)).Certain) {
			continue
		}
		at := check.Place{Path: file.Path, Line: fault.Line}
		switch {
		case fault.Line == 0, isSample(file.Path) && !file.Before.Exists:
		case fault.Certain && !isSample(file.Path):
			f.report(check.Syntax, true, at, nil, "the file does not parse from about here")
		case file.Before.Exists:
			f.report(
				check.Syntax,
				false,
				at,
				nil,
				"Cairn could read this file before, and now fails at about this line",
			)
		}
	}
	return nil
}

func (f *finder) jsonSyntax(file *change.File) {
	if !file.After.Exists || file.After.Text == "" || !json.Valid([]byte(file.Before.Text)) {
		return
	}
	var value any
	fault, isFault := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(file.After.Text), &value))
	if _, err := hujson.Parse([]byte(file.After.Text)); !isFault || err == nil {
		return // Many tools allow comments and trailing commas.
	}
	line := 1 + strings.Count(file.After.Text[:fault.Offset], "\n")
	f.report(check.Syntax, !isSample(file.Path), check.Place{Path: file.Path, Line: line}, nil,
		"the file is no longer JSON: %v", fault)
}
