package index

import (
	"database/sql"
	"math"
	"slices"

	"cairn/internal/base/varint"
	"cairn/internal/index/postings"
)

// segment is the postings of a range of documents, as a run of rows whose keys are its id above
// the last term of each block.
type segment struct {
	id int
	// The documents in it are those after after, up to last, that were alive when it was written.
	after, last uint32
	docs        int
	postings    int
}

func (s segment) key(term uint32) int64 { return int64(s.id)<<32 | int64(term) }

func (s segment) write(w *varint.Writer) {
	for _, n := range [...]int{s.id, int(s.after), int(s.last), s.docs, s.postings} {
		w.Int(n)
	}
}

func readSegment(r *varint.Reader) segment {
	return segment{r.Int(), uint32(r.Int()), uint32(r.Int()), r.Int(), r.Int()}
}

// Postings calls visit for each current file that holds a term, with the file's ID, its index in Files.
// The posting is reused between calls, but a copy of it stays good.
func (x *Index) Postings(term uint32, visit func(id int, posting *postings.Posting)) error {
	for _, s := range x.segments {
		var block []byte
		err := x.one(
			"SELECT block FROM postings WHERE key BETWEEN ? AND ? ORDER BY key LIMIT 1",
			[]any{s.key(term), s.key(math.MaxUint32)},
			&block,
		)
		if err != nil {
			return err
		}
		err = postings.Find(block, term, func(posting *postings.Posting) {
			if id := x.fileIDOf(posting.Doc); id >= 0 {
				visit(id, posting)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// flushPostings writes the batch in hand as the newest segment.
func (s *syncer) flushPostings() error {
	if s.lastDoc == s.batchStart {
		return nil
	}
	written, err := s.writeSegment(s.batchStart, s.lastDoc, int(s.lastDoc-s.batchStart))
	s.segments = append(s.segments, written)
	s.batchStart = s.lastDoc
	return err
}

func (s *syncer) writeSegment(after, last uint32, docs int) (segment, error) {
	written := segment{after: after, last: last, docs: docs, postings: s.builder.Len()}
	for _, other := range s.segments {
		written.id = max(written.id, other.id+1)
	}
	return written, s.builder.Flush(func(term uint32, block []byte) error {
		return s.exec("INSERT INTO postings (key, block) VALUES (?, ?)", written.key(term), block)
	})
}

// mergeSegments keeps segments few and mostly alive. Neighbours of like size merge, as the digits
// of a binary counter carry, so each posting is rewritten a logarithmic number of times.
func (s *syncer) mergeSegments() error {
	for end := len(s.segments); end > 0; {
		start := end - 1
		docs, size := s.alive(s.segments[start])
		for ; start > 0; start-- {
			moreDocs, more := s.alive(s.segments[start-1])
			if more > 2*size || size+more > batchPostings {
				break
			}
			docs += moreDocs
			size += more
		}
		if end-start > 1 || 2*docs <= s.segments[start].docs {
			if err := s.merge(start, end, docs); err != nil {
				return err
			}
		}
		end = start
	}
	return nil
}

// alive counts a segment's current documents, and estimates their postings.
func (s *syncer) alive(of segment) (docs, size int) {
	for doc := of.after + 1; doc <= of.last; doc++ {
		if s.fileIDOf(doc) >= 0 {
			docs++
		}
	}
	return docs, of.postings * docs / max(of.docs, 1)
}

func (s *syncer) merge(start, end, docs int) error {
	var block sql.RawBytes
	for _, old := range s.segments[start:end] {
		bounds := []any{old.key(0), old.key(math.MaxUint32)}
		err := s.each("SELECT block FROM postings WHERE key BETWEEN ? AND ?", bounds, []any{&block}, func() error {
			return s.builder.AddBlock(block, func(doc uint32) bool { return s.fileIDOf(doc) >= 0 })
		})
		if err == nil {
			err = s.exec("DELETE FROM postings WHERE key BETWEEN ? AND ?", bounds...)
		}
		if err != nil {
			return err
		}
	}
	if docs == 0 {
		s.segments = slices.Delete(s.segments, start, end)
		return nil
	}
	merged, err := s.writeSegment(s.segments[start].after, s.segments[end-1].last, docs)
	s.segments = slices.Replace(s.segments, start, end, merged)
	return err
}
