// Package knowledge knows the layout of what agents learn about the code: edges between symbols, and
// flows through them. It works on parsed text, and touches no disk.
package knowledge

import (
	"cmp"
	"encoding/json"
	"strings"

	"cairn/internal/analysis/memory/cite"
	"cairn/internal/analysis/memory/document"
	"cairn/internal/analysis/memory/md"
)

// Common is what edges and flows both have.
type Common struct {
	Confidence string          `json:"confidence"`
	Session    string          `json:"session_hash"`
	Updated    string          `json:"updated_at"`
	Citations  []cite.Citation `json:"-"`
}

// Edge is a relation between two files or symbols.
type Edge struct {
	SourceFile   string `json:"source_file"`
	SourceSymbol string `json:"source_symbol"`
	TargetFile   string `json:"target_file"`
	TargetSymbol string `json:"target_symbol"`
	Relation     string `json:"relation"`
	Context      string `json:"context"`
	Common
}

// Flow is a named chain of steps through the code.
type Flow struct {
	Name        string `json:"flow_name"`
	Steps       []Step `json:"steps"`
	Description string `json:"description"`
	Common
}

// Step is one place in a flow.
type Step struct {
	File   string `json:"file"`
	Symbol string `json:"symbol"`
	Action string `json:"action"`
}

// Refs returns the edge's source and target.
func (e Edge) Refs() []cite.Ref {
	return []cite.Ref{{Path: e.SourceFile, Symbol: e.SourceSymbol}, {Path: e.TargetFile, Symbol: e.TargetSymbol}}
}

// Refs returns the place of each step.
func (f Flow) Refs() []cite.Ref {
	refs := make([]cite.Ref, len(f.Steps))
	for i, step := range f.Steps {
		refs[i] = cite.Ref{Path: step.File, Symbol: step.Symbol}
	}
	return refs
}

// Record is an edge or a flow, ready to be stored.
type Record struct {
	// id comes from the record's key, so two branches that learn the same thing store it once.
	id, title string
	fields    [][2]string
	common    Common
}

// Record returns the stored form. Edges with the same ends and relation are the same edge.
func (e Edge) Record() Record {
	refs := e.Refs()
	return Record{
		document.DerivedID("e", e.SourceFile, e.SourceSymbol, e.TargetFile, e.TargetSymbol, e.Relation),
		refs[0].String() + " " + e.Relation + " " + refs[1].String(),
		[][2]string{{"Source File", e.SourceFile}, {"Source Symbol", e.SourceSymbol}, {"Relation", e.Relation},
			{"Target File", e.TargetFile}, {"Target Symbol", e.TargetSymbol}, {"Context", e.Context}},
		e.Common,
	}
}

// Record returns the stored form. Flows with the same name are the same flow.
func (f Flow) Record() Record {
	steps := ""
	for _, step := range f.Steps {
		line, _ := json.Marshal(step) // Three strings always encode.
		steps += "\n- " + string(line)
	}
	return Record{
		document.DerivedID("f", f.Name), "Flow: " + f.Name,
		[][2]string{{"Description", f.Description}, {"Steps", steps}}, f.Common,
	}
}

// Upsert stores records, and counts those that it added. One that is there already is updated if
// replace is set, and is not touched if only its time and session would change.
func Upsert(doc *md.Doc, records []Record, replace bool) (added int) {
	byID := map[string]*md.Section{}
	for _, s := range doc.Sections {
		byID[s.Line(document.LabelID)] = s
	}
	for _, r := range records {
		s := byID[r.id]
		if s == nil {
			s = doc.Add(2, md.OneLine(r.title), md.FieldText(document.LabelID, r.id))
			byID[r.id] = s
			added++
		} else if !replace {
			continue
		}
		before := s.Body
		for _, f := range append(r.fields, [2]string{"Confidence", r.common.Confidence},
			[2]string{document.LabelCites, cite.Format(r.common.Citations)}) {
			s.Set(f[0], f[1])
		}
		if s.Body != before {
			s.SetLine(document.LabelSession, r.common.Session)
			s.SetLine(document.LabelUpdated, r.common.Updated)
		}
	}
	return added
}

func common(values map[string]string, refs []cite.Ref) Common {
	c := Common{
		cmp.Or(strings.ToLower(values["confidence"]), Validated), values["session"], values["updated"],
		cite.Parse(values["cites"]),
	}
	if len(c.Citations) != len(refs) { // Typed by hand: the places are known, and their fingerprints are not.
		c.Citations = nil
		for _, ref := range refs {
			c.Citations = append(c.Citations, cite.Citation{Ref: ref})
		}
	}
	return c
}

// ReadEdges returns the edges in edges.md.
func ReadEdges(doc *md.Doc) (edges []Edge) {
	for _, s := range doc.Sections {
		v := s.Values()
		e := Edge{
			v["source file"], v["source symbol"], v["target file"], v["target symbol"], strings.ToLower(v["relation"]),
			v["context"], Common{},
		}
		if e.SourceFile != "" && e.TargetFile != "" {
			e.Common = common(v, e.Refs())
			edges = append(edges, e)
		}
	}
	return edges
}

// ReadFlows returns the flows in flows.md. A step that is not JSON is read as an action alone.
func ReadFlows(doc *md.Doc) (flows []Flow) {
	for _, s := range doc.Sections {
		v := s.Values()
		f := Flow{Name: strings.TrimPrefix(md.Printable(s.Title), "Flow: "), Description: v["description"]}
		for line := range strings.Lines(v["steps"]) {
			var step Step
			line = strings.TrimSpace(strings.TrimLeft(line, "-* "))
			if json.Unmarshal([]byte(line), &step) != nil {
				step.Action = line
			}
			if step != (Step{}) {
				f.Steps = append(f.Steps, Step{
					md.Printable(step.File), md.Printable(step.Symbol), md.Printable(step.Action),
				})
			}
		}
		if len(f.Steps) > 0 {
			f.Common = common(v, Placed(f.Refs()))
			flows = append(flows, f)
		}
	}
	return flows
}

// Placed leaves out the steps that are in no file, such as a user's action.
func Placed(refs []cite.Ref) (placed []cite.Ref) {
	for _, ref := range refs {
		if ref.Path != "" {
			placed = append(placed, ref)
		}
	}
	return placed
}
