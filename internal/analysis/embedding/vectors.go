package embedding

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"runtime"

	"github.com/zeebo/xxh3"

	"cairn/internal/base/parallel"
	"cairn/internal/base/trace"
	"cairn/internal/index"
	"cairn/internal/source/files"
)

// Vectors holds one vector for each source file and document of a project.
type Vectors struct {
	model *Model
	// rows are laid out as a model's are. Their hash is of the model, a file's path and its content.
	rows map[uint64][]byte
}

// The vectors are stored in parts, so that a changed file rewrites few of them.
const parts = 32

func blobName(part uint64) string { return fmt.Sprint("vectors ", part) }

func hasVector(file *index.File) bool {
	return file.Hash != 0 && file.Lines > 0 && (file.Category == files.Source || file.Category == files.Doc) &&
		!file.Flags.Foreign()
}

func (v *Vectors) keyOf(file *index.File) uint64 {
	return xxh3.HashStringSeed(file.Path, file.Hash^v.model.Checksum)
}

// Update returns the vectors of an index's files. It first makes and stores those that are missing.
func Update(ctx context.Context, x *index.Index, model *Model) (*Vectors, error) {
	defer trace.Step("read and update vectors")()
	v := &Vectors{model: model, rows: make(map[uint64][]byte, len(x.Files()))}
	size := rowHeading + model.Dimensions
	for part := range uint64(parts) {
		data, err := x.Blob(blobName(part))
		if err != nil {
			return nil, err
		}
		for ; len(data) >= size; data = data[size:] {
			v.rows[binary.LittleEndian.Uint64(data)] = data[:size]
		}
	}
	var missing []index.File
	for _, file := range x.Files() {
		if hasVector(&file) && v.rows[v.keyOf(&file)] == nil {
			missing = append(missing, file)
		}
	}
	if missing == nil {
		return v, nil
	}
	made, err := v.embed(ctx, x, missing)
	if err != nil {
		return nil, err
	}
	changed := map[uint64][]byte{}
	for _, row := range made {
		key := binary.LittleEndian.Uint64(row)
		v.rows[key] = row
		changed[key%parts] = []byte{}
	}
	return v, x.Update(ctx, func() error { return v.store(x, changed) })
}

// embed makes the rows of some files.
func (v *Vectors) embed(ctx context.Context, x *index.Index, missing []index.File) ([][]byte, error) {
	// A path says most of what a file is for, and the end of a very long file adds little.
	const pathWeight, maxRead = 16, 128 << 10
	rows := make([][]byte, len(missing))
	workers := min(runtime.GOMAXPROCS(0), len(missing))
	var group parallel.Group
	for worker := range workers {
		group.Go(func() error {
			reader, err := x.NewReader()
			if err != nil {
				return err
			}
			defer reader.Close()
			words := v.model.newBag()
			for i := worker; i < len(missing) && ctx.Err() == nil; i += workers {
				text, _ := reader.Read(missing[i].Entry()) // One that is gone by now has its path alone.
				words.read(text[:min(len(text), maxRead)], 1)
				words.read([]byte(missing[i].Path), pathWeight)
				rows[i] = appendBytes(binary.LittleEndian.AppendUint64(nil, v.keyOf(&missing[i])), words.take())
			}
			return ctx.Err()
		})
	}
	return rows, group.Wait()
}

// store rewrites some parts, without the vectors of files that have changed since.
func (v *Vectors) store(x *index.Index, changed map[uint64][]byte) error {
	for _, file := range x.Files() {
		if key := v.keyOf(&file); changed[key%parts] != nil {
			changed[key%parts] = append(changed[key%parts], v.rows[key]...)
		}
	}
	for part, data := range changed {
		if err := x.SetBlob(blobName(part), data); err != nil {
			return err
		}
	}
	return nil
}

// Likeness says how near in meaning each file is to a task, in standard deviations above the project's mean. It is 0
// for a file without a vector.
func (v *Vectors) Likeness(all []index.File, title, body string) []float32 {
	const titleWeight = 9
	words := v.model.newBag()
	words.read([]byte(title), titleWeight)
	words.read([]byte(body), 1)
	task := words.take()
	likeness := make([]float32, len(all))
	var scored []int
	var sum, squares float64
	for id := range all {
		row := v.rows[v.keyOf(&all[id])]
		if row == nil {
			continue
		}
		var cosine float32
		for i, value := range row[rowHeading:][:len(task)] {
			cosine += task[i] * float32(int8(value))
		}
		likeness[id] = cosine * math.Float32frombits(binary.LittleEndian.Uint32(row[8:]))
		scored = append(scored, id)
		sum += float64(likeness[id])
		squares += float64(likeness[id] * likeness[id])
	}
	mean := sum / float64(len(scored))
	deviation := math.Sqrt(max(squares/float64(len(scored))-mean*mean, 1e-6))
	for _, id := range scored {
		likeness[id] = float32((float64(likeness[id]) - mean) / deviation)
	}
	return likeness
}
