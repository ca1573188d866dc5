package render

import (
	"fmt"
	"strings"
)

// Focus is one module among its neighbours: what focused-scan adds to an answer.
type Focus struct {
	Module     string      `json:"module,omitempty"`
	Purpose    string      `json:"purpose,omitempty"`
	Neighbours []Neighbour `json:"neighbours,omitempty"`
	// API holds the module's symbols that source outside it uses.
	API []UsedSymbol `json:"api,omitempty"`
}

// Neighbour is a folder that the module uses or is used by.
type Neighbour struct {
	Path string `json:"path"`
	// Uses are the names that the module takes from it, and UsedFor those that it takes from the module.
	Uses    []string `json:"uses"`
	UsedFor []string `json:"used_for"`
	// Out and In count the pairs of files in each direction.
	Out int `json:"out"`
	In  int `json:"in"`
}

func (n Neighbour) line() string {
	var parts []string
	for _, side := range []struct {
		verb  string
		edges int
		names []string
	}{{"gives", n.Out, n.Uses}, {"takes", n.In, n.UsedFor}} {
		if side.edges > 0 {
			parts = append(parts, strings.Join(strings.Fields(fmt.Sprintf("%s %s (%d)", side.verb, some(side.names, namesInLine+1), side.edges)), " "))
		}
	}
	return "  " + folderName(n.Path) + " " + strings.Join(parts, "; ")
}

func (a *Context) draftFocus(d *draft, found *Findings) {
	text := "\nModule " + folderName(found.Module)
	if found.Purpose != "" {
		text += " " + Visible(found.Purpose)
	}
	d.add(line{text: text, urgency: urgentLead, keep: func() {
		a.Module = found.Module
		a.Purpose = found.Purpose
	}})
	a.draftOutlines(d, d.heading(nil, "\nIts files:"), found.Outlines, urgentFiles)
	heading := d.heading(nil, "\nIts API, as the rest of the project uses it:")
	for i, symbol := range found.API {
		d.add(line{text: "  " + symbol.line(), urgency: urgentFiles + fraction(4*i), under: heading, noun: "API symbol", keep: func() { a.API = append(a.API, symbol) }})
	}
	heading = d.heading(nil, "\nNeighbours, and what each gives to it or takes from it (pairs of files):")
	for i, neighbour := range found.Neighbours {
		d.add(line{text: neighbour.line(), urgency: urgentFiles + fraction(4*i), under: heading, noun: "neighbour", keep: func() { a.Neighbours = append(a.Neighbours, neighbour) }})
	}
}

// draftOutlines lists files that no task chose. Their symbols come the most telling first, and are
// kept a round at a time, so that every file shows some before any shows all.
func (a *Context) draftOutlines(d *draft, heading *line, files []File, urgency float64) {
	for place, file := range files {
		text := "  " + Path(file.Path) + " (" + strings.Join(append(file.Why, file.Risks...), "; ") + ")"
		head := d.add(line{text: Visible(text), urgency: urgency + fraction(place), under: heading, noun: "file", keep: func() {
			a.Files = append(a.Files, File{Path: file.Path, Why: file.Why, Risks: file.Risks})
		}})
		for i, symbol := range file.Symbols {
			text := fmt.Sprintf("    %d %s", symbol.Line, symbol.qualified())
			d.add(line{text: text, urgency: urgency + fraction(place+5*i+5), under: head, noun: "symbol", keep: func() {
				a.last().Symbols = append(a.last().Symbols, symbol)
			}})
		}
	}
}
