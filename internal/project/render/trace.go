package render

import (
	"fmt"
	"strings"
)

// Trace is the code around a located file: what point-trace adds to its likeliest files.
type Trace struct {
	// Callers are those of the file's best symbol. MoreCallers is set when not every file was searched.
	Callers     []Caller `json:"callers,omitempty"`
	MoreCallers bool     `json:"-"`
	Imports     []string `json:"imports,omitempty"`
	// Related are files of the same folder that use it or change with it.
	Related []string `json:"related,omitempty"`
}

// Caller is a place that refers to the symbol Of.
type Caller struct {
	Path string `json:"path"`
	Name string `json:"name"`
	Line int    `json:"line"`
	Of   string `json:"of"`
}

// tracedItems is how many of each sort of neighbour a traced file shows.
const tracedItems = 5

func (a *Context) draftTrace(d *draft, head *line, trace Trace, place int) {
	urgency := urgentDetails + fraction(2+3*place)
	if len(trace.Callers) > 0 {
		label := "  callers of " + Visible(trace.Callers[0].Of) + ":"
		if trace.MoreCallers || len(trace.Callers) > tracedItems {
			label = "  nearest " + label[2:len(label)-1] + " (cairn symbol lists all):"
		}
		heading := d.heading(head, label)
		for i, caller := range trace.Callers[:min(len(trace.Callers), tracedItems)] {
			text := strings.TrimRight(fmt.Sprintf("    %s:%d %s", Path(caller.Path), caller.Line, Visible(caller.Name)), " ")
			d.add(line{text: text, urgency: urgency + fraction(i), under: heading, noun: "caller", keep: func() { a.last().Callers = append(a.last().Callers, caller) }})
		}
	}
	if len(trace.Imports) > 0 {
		d.add(line{text: "  imports: " + some(trace.Imports, tracedItems), urgency: urgency + 0.1, under: head, noun: "import list", keep: func() {
			a.last().Imports = trace.Imports[:min(len(trace.Imports), tracedItems)]
		}})
	}
	if len(trace.Related) > 0 {
		d.add(line{text: "  related in its folder: " + some(trace.Related, tracedItems), urgency: urgency + 0.1, under: head, noun: "related list", keep: func() {
			a.last().Related = trace.Related[:min(len(trace.Related), tracedItems)]
		}})
	}
}
