package mcp

import (
	"fmt"
	"strings"

	"cairn/internal/command"
	"cairn/internal/project/render"
)

// Clients cut or refuse an answer of 25,000 characters or more. maxText leaves room below that for notices.
const (
	maxText    = 22000
	maxNotices = 2500
)

func pageArg(page *int) command.Arg { return command.Arg{Name: "page", Value: page} }

// pageOf cuts a long text into pages between its lines, and returns one, counted from 1.
func pageOf(text string, page int) (string, error) {
	var pages []string
	for len(text) > maxText {
		end := strings.LastIndexByte(text[:maxText], '\n') + 1
		if end == 0 {
			end = len(strings.ToValidUTF8(text[:maxText], ""))
		}
		pages = append(pages, text[:end])
		text = text[end:]
	}
	pages = append(pages, text)
	page = max(page, 1)
	switch {
	case page > len(pages):
		return "", fmt.Errorf("page is %d, and this answer has %s", page, render.Count(len(pages), "page"))
	case page < len(pages):
		return pages[page-1] + fmt.Sprintf("Page %d of %d. Repeat the call with page %d for more.\n",
			page, len(pages), page+1), nil
	}
	return pages[page-1], nil
}
