package index

import (
	"fmt"

	"cairn/internal/source/lang"
)

const (
	// applicationID marks a database as Cairn's: "Cair" in ASCII.
	applicationID = 0x43616972
	// schemaVersion changes with the tables or the layout of a blob.
	schemaVersion = 3
	// termsVersion changes with how files are classified, cut into chunks or split into terms.
	termsVersion = 2
)

// extractorVersion changes whenever the same file would be indexed differently.
func extractorVersion() string { return fmt.Sprintf("%d.%d", lang.Version, termsVersion) }

// The first three tables and the view are for people and scripts that read the database with SQL.
// Cairn's answers read the packed forms in blobs, docs and postings, which load many times faster.
const schema = `
CREATE TABLE project_meta (key TEXT PRIMARY KEY, value TEXT NOT NULL, updated_at TEXT NOT NULL DEFAULT (datetime('now')));
CREATE TABLE file_tree (
  id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, file_type TEXT NOT NULL, extension TEXT, size_bytes INTEGER,
  mtime TEXT, hash TEXT, status TEXT NOT NULL DEFAULT 'active', category TEXT, updated_at TEXT NOT NULL DEFAULT (datetime('now')));
CREATE VIRTUAL TABLE fts_code_summary USING fts5(file_path, symbol, content='', contentless_delete=1, detail=column);
CREATE VIEW code_summary AS SELECT
  (o.doc << 20) + s.key AS id, o.path AS file_path, json_extract(s.value, '$[1]') AS symbol, json_extract(s.value, '$[2]') AS kind,
  json_extract(s.value, '$[0]') AS signature, json_extract(s.value, '$[3]') AS is_export,
  json_extract(s.value, '$[4]') AS line_start, json_extract(s.value, '$[5]') AS line_end, o.updated_at AS updated_at
  FROM outlines o, json_each(o.symbols) s;

CREATE TABLE outlines (doc INTEGER PRIMARY KEY, path TEXT NOT NULL, updated_at TEXT NOT NULL, symbols TEXT NOT NULL);
CREATE TABLE docs (doc INTEGER PRIMARY KEY, chunks BLOB, facts BLOB);
CREATE TABLE postings (key INTEGER PRIMARY KEY, block BLOB NOT NULL);
CREATE TABLE blobs (name TEXT NOT NULL UNIQUE, data BLOB);
` + graphSchema

func (x *Index) createSchema() error {
	script := fmt.Sprintf("BEGIN; PRAGMA application_id = %d; PRAGMA user_version = %d; %s", applicationID, schemaVersion, schema+mirrorSchema)
	if err := x.exec(script); err != nil {
		return err
	}
	if err := x.SetMeta(map[string]string{"schema_version": fmt.Sprint(schemaVersion), "extractor_version": extractorVersion()}); err != nil {
		return err
	}
	return x.commit()
}
