package postings

import (
	"slices"

	"cairn/internal/base/varint"
)

// blockSize is the size at which a block is closed. Finding a term reads one block of each segment.
const blockSize = 1800

// Builder gathers documents, in rising order of their numbers, into one segment: a run of blocks
// sorted by term. A segment is never changed, only merged into a new one.
type Builder struct {
	entries, spare []entry
	postings       []byte
}

// entry is one posting; its bytes start at offset.
type entry struct{ term, doc, offset uint32 }

// Len is the number of postings gathered.
func (b *Builder) Len() int { return len(b.entries) }

// Add takes a document under the given number.
func (b *Builder) Add(doc uint32, document Document) {
	r := varint.NewReader(document.postings)
	base := len(b.postings) + len(document.postings)
	var posting Posting
	for _, term := range document.terms {
		b.entries = append(b.entries, entry{term, doc, uint32(base - len(r.Rest()))})
		posting.read(&r)
	}
	b.postings = append(b.postings, document.postings...)
}

// AddBlock takes from a block of an older segment the postings of the documents that keep accepts.
func (b *Builder) AddBlock(block []byte, keep func(doc uint32) bool) error {
	r := varint.NewReader(block)
	for term := uint32(0); r.More(); {
		term += uint32(r.Int())
		err := readList(r.Bytes(), func(posting *Posting) {
			if keep(posting.Doc) {
				b.entries = append(b.entries, entry{term, posting.Doc, uint32(len(b.postings))})
				posting.write((*varint.Writer)(&b.postings))
			}
		})
		if err != nil {
			return err
		}
	}
	return r.Err()
}

// Flush hands over each block of the segment with its last term, and empties the builder.
func (b *Builder) Flush(store func(last uint32, block []byte) error) error {
	b.sort()
	entries := b.entries
	defer func() {
		b.entries = b.entries[:0]
		b.postings = b.postings[:0]
	}()
	var block, list varint.Writer
	var posting Posting
	for before := uint32(0); len(entries) > 0; {
		term := entries[0].term
		doc := uint32(0)
		for list = list[:0]; len(entries) > 0 && entries[0].term == term; entries = entries[1:] {
			list.Int(int(entries[0].doc - doc))
			doc = entries[0].doc
			data := b.postings[entries[0].offset:]
			r := varint.NewReader(data)
			posting.read(&r)
			list = append(list, data[:len(data)-len(r.Rest())]...)
		}
		block.Int(int(term - before))
		block.Int(len(list))
		block = append(block, list...)
		before = term
		if len(block) >= blockSize || len(entries) == 0 {
			if err := store(term, block); err != nil {
				return err
			}
			block = block[:0]
			before = 0
		}
	}
	return nil
}

// sort is a radix sort by term. It is stable, so each term's documents stay in order.
func (b *Builder) sort() {
	const bits, mask = 11, 1<<11 - 1
	b.spare = slices.Grow(b.spare[:0], len(b.entries))[:len(b.entries)]
	for shift := 0; shift < 32; shift += bits {
		var starts [mask + 2]int
		for _, e := range b.entries {
			starts[e.term>>shift&mask+1]++
		}
		for i := range mask {
			starts[i+1] += starts[i]
		}
		for _, e := range b.entries {
			digit := e.term >> shift & mask
			b.spare[starts[digit]] = e
			starts[digit]++
		}
		b.entries, b.spare = b.spare, b.entries
	}
}

// Find calls visit with each posting of a term in a block. The posting is reused between calls.
func Find(block []byte, wanted uint32, visit func(*Posting)) error {
	r := varint.NewReader(block)
	for term := uint32(0); r.More() && term <= wanted; {
		term += uint32(r.Int())
		if list := r.Bytes(); term == wanted {
			return readList(list, visit)
		}
	}
	return r.Err()
}

func readList(list []byte, visit func(*Posting)) error {
	r := varint.NewReader(list)
	var posting Posting
	for r.More() {
		posting.Doc += uint32(r.Int())
		posting.read(&r)
		visit(&posting)
	}
	return r.Err()
}
