// Package report draws a project as one HTML file that opens offline.
package report

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"

	"cairn/internal/project/render"
)

// MaxSize bounds the page, in bytes.
const MaxSize = 5_000_000

//go:embed web/page.html web/page.css web/*.js
var web embed.FS

// Render returns the page. What would not fit MaxSize is cut from data, and named in its warnings.
func Render(data *Data) ([]byte, error) {
	warnings := len(data.Warnings)
	all := data.count()
	for {
		page, err := page(data)
		if err != nil || len(page) <= MaxSize {
			return page, err
		}
		if !data.shrink() {
			return nil, fmt.Errorf(
				"the page does not fit %d MB; run cairn memory compact, or give --root a part of the project",
				MaxSize/1_000_000)
		}
		kept := data.count()
		data.Warnings = append(data.Warnings[:warnings], fmt.Sprintf("To stay under %d MB, the page leaves out the "+
			"%d simplest functions, %d other symbols, %d imports and the %d smallest files.", MaxSize/1_000_000,
			all.functions-kept.functions, all.symbols-kept.symbols, all.imports-kept.imports, all.files-kept.files))
	}
}

// Text implements render.Result, whose JSON has no null lists; the page has no text form.
func (*Data) Text() string { return "" }

func page(data *Data) ([]byte, error) {
	encoded, err := render.JSON(data)
	if err != nil {
		return nil, err
	}
	// Escaping < > and & keeps any text from closing the element that holds the data.
	var escaped bytes.Buffer
	json.HTMLEscape(&escaped, encoded)
	style := embedded("web/*.css")
	script := `"use strict";` + "\n" + embedded("web/*.js") + "start();\n"
	page, err := template.ParseFS(web, "web/page.html")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, map[string]any{
		"Name": data.Name, "Data": template.JS(escaped.String()), "Style": template.CSS(style),
		"Script": template.JS(script),
		// The browser is told to load nothing, and to run only this script.
		"Policy": fmt.Sprintf("default-src 'none'; img-src data:; style-src '%s'; script-src '%s'", digest(style),
			digest(script)),
	})
	return out.Bytes(), err
}

func embedded(pattern string) (text string) {
	names, _ := fs.Glob(web, pattern)
	for _, name := range names {
		data, _ := web.ReadFile(name)
		text += string(data)
	}
	return text
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

// IsPage reports whether a file that starts with these bytes was written by Render.
func IsPage(start []byte) bool {
	return bytes.HasPrefix(start, []byte("<!doctype html>")) && bytes.Contains(start, []byte(": Cairn report</title>"))
}
