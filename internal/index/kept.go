package index

import (
	"database/sql"
	"path/filepath"
	"slices"
	"strings"

	"cairn/internal/base/safefile"
)

// importedSuffix names the empty file that says that a set-aside database has been read.
const importedSuffix = ".imported"

// ImportKept gives store the mirror tables' rows from each database that was set aside and has not
// been read yet. The skill's own scripts keep them nowhere else. The databases stay as they are.
func (x *Index) ImportKept(store func(file string, rows Mirror) error) error {
	folder := safefile.At(filepath.Dir(x.Path))
	entries, err := folder.List(".")
	var names []string
	for _, entry := range entries {
		if entry.Type().IsRegular() && strings.HasPrefix(entry.Name(), filepath.Base(x.Path)+asideInfix) {
			names = append(names, entry.Name())
		}
	}
	for _, name := range names {
		// A database's name ends in the time; the files beside it end in letters.
		if last := name[len(name)-1]; last < '0' || last > '9' || slices.Contains(names, name+importedSuffix) {
			continue
		}
		rows, err := readKept(folder.Path(name))
		if err != nil && !Damaged(err) {
			return err
		}
		if len(rows.Edges)+len(rows.Flows)+len(rows.Phases) > 0 {
			if err := store(folder.Path(name), rows); err != nil {
				return err
			}
		}
		if err := folder.Write(name+importedSuffix, nil); err != nil {
			return err
		}
	}
	return err
}

// readKept returns the rows that it could read, even with an error.
func readKept(file string) (mirror Mirror, err error) {
	db, err := sql.Open("sqlite", address(file)+"?mode=ro&_pragma=busy_timeout(5000)&_pragma=trusted_schema(0)")
	if err != nil {
		return mirror, err
	}
	defer db.Close()
	for _, table := range mirror.tables() {
		var found int
		err = db.QueryRow("SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name = ?", table.name).
			Scan(&found)
		if err == nil && found > 0 {
			err = readKeptTable(db, table)
		}
		if err != nil {
			break
		}
	}
	return mirror, err
}

func readKeptTable(db *sql.DB, table mirrorTable) error {
	rows, err := db.Query("SELECT * FROM " + table.name + " ORDER BY rowid")
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	cells := make([]sql.NullString, len(columns))
	into := make([]any, len(columns))
	for i := range cells {
		into[i] = &cells[i]
	}
	for err == nil && rows.Next() {
		err = rows.Scan(into...)
		if err == nil {
			row := Row{}
			for i, column := range columns {
				row[column] = cells[i].String
			}
			*table.rows = append(*table.rows, row)
		}
	}
	if err != nil {
		return err
	}
	return rows.Err()
}
