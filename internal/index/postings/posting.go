// Package postings is the format of the inverted index: for each term, the documents that hold it,
// how often, and in which of their chunks. A document is one version of one file. Terms are stored
// as hashes, so no text can be read back. It knows nothing of where the bytes are kept.
package postings

import (
	"iter"

	"cairn/internal/base/varint"
)

// Posting is one term in one document.
type Posting struct {
	Doc uint32
	// Body counts the term in the text, and Names in the names that the file defines.
	Body, Names int32
	// Defined is set when the term is the whole name of a symbol.
	Defined bool
	InPath  bool

	// chunk is the only chunk that holds the term, unless there is a list of several.
	chunk int32
	list  []byte
}

// The low bits of a posting's first number, and of its optional second.
const (
	hasList   = 1
	hasFields = 2
	isDefined = 1
	isInPath  = 2
	flagBits  = 2
)

func (p *Posting) write(w *varint.Writer) {
	head := int(p.Body) << flagBits
	fields := int(p.Names) << flagBits
	if p.Defined {
		fields |= isDefined
	}
	if p.InPath {
		fields |= isInPath
	}
	if fields != 0 {
		head |= hasFields
	}
	if p.list != nil {
		head |= hasList
	}
	w.Int(head)
	if fields != 0 {
		w.Int(fields)
	}
	if p.list != nil {
		w.Int(len(p.list))
		*w = append(*w, p.list...)
	} else if p.Body > 0 {
		w.Int(int(p.chunk))
	}
}

func (p *Posting) read(r *varint.Reader) {
	head := r.Int()
	fields := 0
	if head&hasFields != 0 {
		fields = r.Int()
	}
	p.Body = int32(head >> flagBits)
	p.Names = int32(fields >> flagBits)
	p.Defined = fields&isDefined != 0
	p.InPath = fields&isInPath != 0
	p.chunk = 0
	p.list = nil
	if head&hasList != 0 {
		p.list = r.Bytes()
	} else if p.Body > 0 {
		p.chunk = int32(r.Int())
	}
}

// Chunks yields the number of each chunk that holds the term, with the count there.
func (p *Posting) Chunks() iter.Seq2[int, int] {
	return func(yield func(chunk, count int) bool) {
		if p.list == nil {
			_ = p.Body > 0 && yield(int(p.chunk), int(p.Body))
			return
		}
		for r, chunk := varint.NewReader(p.list), 0; r.More(); {
			step := r.Int()
			count := 1
			chunk += step >> 1
			if step&1 != 0 {
				count = r.Int()
			}
			if !yield(chunk, count) {
				return
			}
		}
	}
}

func writeHit(w *varint.Writer, step, count int32) {
	if count == 1 {
		w.Int(int(step) << 1)
		return
	}
	w.Int(int(step)<<1 | 1)
	w.Int(int(count))
}

// Chunk is a run of a file's lines, about the size of a function.
type Chunk struct {
	// Line is its first line; it ends where the next chunk starts.
	Line int
	// Symbol is the index among the file's symbols of the innermost one around it, or NoSymbol.
	Symbol int
	// Length counts its terms.
	Length int
}

// NoSymbol is the Symbol of a chunk outside every symbol.
const NoSymbol = -1

// EncodeChunks packs a document's chunks.
func EncodeChunks(chunks []Chunk) []byte {
	var w varint.Writer
	w.Int(len(chunks))
	line := 0
	for _, chunk := range chunks {
		w.Int(chunk.Line - line)
		w.Int(chunk.Symbol - NoSymbol)
		w.Int(chunk.Length)
		line = chunk.Line
	}
	return w
}

// DecodeChunks reads what EncodeChunks wrote.
func DecodeChunks(data []byte) ([]Chunk, error) {
	r := varint.NewReader(data)
	chunks := make([]Chunk, r.Count())
	line := 0
	for i := range chunks {
		line += r.Int()
		chunks[i] = Chunk{Line: line, Symbol: r.Int() + NoSymbol, Length: r.Int()}
	}
	return chunks, r.Err()
}
