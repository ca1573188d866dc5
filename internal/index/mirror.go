package index

import (
	"context"
	"strings"
)

// The mirror tables are for people and scripts that read the database with SQL. Their truth is text
// in the memory's folder, and no answer is read from them.
const mirrorSchema = `
CREATE TABLE knowledge_edges (
  id INTEGER PRIMARY KEY, source_file TEXT NOT NULL, source_symbol TEXT, target_file TEXT NOT NULL, target_symbol TEXT,
  relation TEXT NOT NULL, context TEXT, confidence TEXT DEFAULT 'validated', session_hash TEXT, updated_at TEXT NOT NULL DEFAULT (datetime('now')));
CREATE TABLE knowledge_flows (
  id INTEGER PRIMARY KEY, flow_name TEXT NOT NULL, steps TEXT NOT NULL, description TEXT, confidence TEXT DEFAULT 'validated',
  session_hash TEXT, updated_at TEXT NOT NULL DEFAULT (datetime('now')));
CREATE TABLE phase_log (
  id INTEGER PRIMARY KEY, slice_id TEXT NOT NULL, phase TEXT NOT NULL, event TEXT NOT NULL, outputs TEXT, gate_detail TEXT,
  session_hash TEXT, created_at TEXT NOT NULL DEFAULT (datetime('now')));
`

// Row is a row of a mirror table by column name, less its id. NULL is "".
type Row map[string]string

// Mirror is the rows of the three mirror tables.
type Mirror struct{ Edges, Flows, Phases []Row }

type mirrorTable struct {
	name    string
	columns []string
	rows    *[]Row
}

func (m *Mirror) tables() []mirrorTable {
	return []mirrorTable{
		{
			"knowledge_edges",
			strings.Fields(
				"source_file source_symbol target_file target_symbol relation context confidence session_hash updated_at",
			),
			&m.Edges,
		},
		{"knowledge_flows", strings.Fields("flow_name steps description confidence session_hash updated_at"), &m.Flows},
		{"phase_log", strings.Fields("slice_id phase event outputs gate_detail session_hash created_at"), &m.Phases},
	}
}

const mirrorBlob = "mirror"

// MirrorKey is the key that the mirror tables were last filled under.
func (x *Index) MirrorKey() (string, error) {
	key, err := x.Blob(mirrorBlob)
	return string(key), err
}

// SetMirror replaces the mirror tables' rows. read runs once this is the only writer, so that of
// two processes the later writes the later state.
func (x *Index) SetMirror(ctx context.Context, read func() (key string, rows Mirror, err error)) error {
	return x.Update(ctx, func() error {
		key, mirror, err := read()
		if err != nil {
			return err
		}
		for _, table := range mirror.tables() {
			if err := x.fillMirror(table); err != nil {
				return err
			}
		}
		return x.SetBlob(mirrorBlob, []byte(key))
	})
}

func (x *Index) fillMirror(table mirrorTable) error {
	if err := x.exec("DELETE FROM " + table.name); err != nil {
		return err
	}
	// A row that was typed by hand may lack a required value; it is left out.
	insert := "INSERT OR IGNORE INTO " + table.name + " (" + strings.Join(table.columns, ", ") + ") VALUES (" +
		strings.Repeat("nullif(?, ''), ", len(table.columns)-1) + "?)"
	values := make([]any, len(table.columns))
	for _, row := range *table.rows {
		for i, column := range table.columns {
			values[i] = row[column]
		}
		if err := x.exec(insert, values...); err != nil {
			return err
		}
	}
	return nil
}
