// Package embedding searches by meaning, with a static model in Model2Vec's format: a text's vector is the mean of
// its tokens' vectors, so no runtime is needed.
package embedding

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"sort"

	"github.com/zeebo/xxh3"

	"cairn/internal/base/varint"
)

// Model is an installed model. It is used as it is stored, so opening it is one read.
type Model struct {
	// Name is where it came from.
	Name string
	// Dimensions is the length of a vector, and Tokens the size of the vocabulary.
	Dimensions, Tokens int
	// Checksum tells one model from another.
	Checksum uint64

	// lowercase is set if the tokenizer drops case and accents.
	lowercase bool
	// rows is sorted by hash. Each has a token's hash, a scale, and a signed byte for each dimension.
	rows []byte
}

const (
	format     = "cairn model 1"
	rowHeading = 8 + 4
)

// Path is where the model is kept. One serves all of a user's projects.
func Path() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "cairn", "model.bin"), err
}

// Installed returns nil if there is no model.
func Installed() (*Model, error) {
	path, err := Path()
	if err != nil {
		return nil, nil //nolint:nilerr // Without a cache folder, none can have been added.
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	var m *Model
	if err == nil {
		m, err = Decode(data)
	}
	if err != nil {
		return nil, fmt.Errorf("the model in %s cannot be used (%w); run 'cairn model add' again, or "+
			"'cairn model remove'", path, err)
	}
	return m, nil
}

// Encode packs the model, after a checksum.
func (m *Model) Encode() []byte {
	var w varint.Writer
	w.Text(format)
	w.Text(m.Name)
	w.Int(m.Dimensions)
	w.Bool(m.lowercase)
	w = append(w, m.rows...)
	return append(binary.LittleEndian.AppendUint64(nil, xxh3.Hash(w)), w...)
}

// Decode reads what Encode wrote.
func Decode(data []byte) (*Model, error) {
	if len(data) < 8 || binary.LittleEndian.Uint64(data) != xxh3.Hash(data[8:]) {
		return nil, errors.New("it is damaged")
	}
	r := varint.NewReader(data[8:])
	if r.Text() != format {
		return nil, errors.New("another version of Cairn wrote it")
	}
	m := &Model{Checksum: binary.LittleEndian.Uint64(data), Name: r.Text(), Dimensions: r.Int(), lowercase: r.Bool()}
	m.rows = r.Rest()
	m.Tokens = len(m.rows) / (rowHeading + m.Dimensions)
	return m, nil
}

func (m *Model) row(token int) []byte {
	size := rowHeading + m.Dimensions
	return m.rows[token*size : (token+1)*size]
}

// find returns the number of a token in the vocabulary.
func (m *Model) find(text string) (token int, found bool) {
	hash := xxh3.HashString(text)
	token = sort.Search(m.Tokens, func(i int) bool { return binary.LittleEndian.Uint64(m.row(i)) >= hash })
	return token, token < m.Tokens && binary.LittleEndian.Uint64(m.row(token)) == hash
}

// add adds a token's vector, times a weight, to a sum.
func (m *Model) add(sum []float32, token int, weight float32) {
	row := m.row(token)
	weight *= math.Float32frombits(binary.LittleEndian.Uint32(row[8:]))
	for i, value := range row[rowHeading:][:len(sum)] {
		sum[i] += weight * float32(int8(value))
	}
}

// Embed returns a text's vector, of length 1, as Model2Vec's own library does.
func (m *Model) Embed(text string) []float32 {
	sum := make([]float32, m.Dimensions)
	for _, token := range m.tokenize(nil, text) {
		m.add(sum, token, 1)
	}
	return normalize(sum)
}

func normalize(vector []float32) []float32 {
	var squares float64
	for _, value := range vector {
		squares += float64(value * value)
	}
	for i := 0; squares > 0 && i < len(vector); i++ {
		vector[i] /= float32(math.Sqrt(squares))
	}
	return vector
}

// appendBytes stores a vector in a byte for each value, after the scale that restores it.
func appendBytes(out []byte, vector []float32) []byte {
	var largest float32
	for _, value := range vector {
		largest = max(largest, value, -value)
	}
	scale := max(largest/math.MaxInt8, 1e-30)
	out = binary.LittleEndian.AppendUint32(out, math.Float32bits(scale))
	for _, value := range vector {
		out = append(out, byte(int8(math.Round(float64(value/scale)))))
	}
	return out
}
