package postings

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"cairn/internal/source/terms"
)

func flush(t *testing.T, b *Builder) (blocks [][]byte) {
	if err := b.Flush(func(_ uint32, block []byte) error {
		blocks = append(blocks, append([]byte(nil), block...))
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return blocks
}

// Counting words plainly must agree with the postings, through a flush and a merge that drops documents.
func TestPostingsEqualAPlainCount(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var counter Counter
	var builder Builder
	want, got := map[string]int{}, map[string]int{}
	word := func(n int) string { return fmt.Sprintf("w%c%c", 'a'+n/20, 'a'+n%20) + "z" }
	for doc := uint32(1); doc <= 60; doc++ {
		var text strings.Builder
		for line := range 30 {
			for range random.IntN(8) {
				w := word(random.IntN(300))
				if text.WriteString(w + " "); doc%3 != 0 {
					want[fmt.Sprint(w, " ", doc, line/10)]++
				}
			}
			text.WriteString("\n")
		}
		builder.Add(doc, counter.Count("", nil, nil, []byte(text.String()), []Chunk{{Line: 1}, {Line: 11}, {Line: 21}}))
	}
	for _, block := range flush(t, &builder) {
		if err := builder.AddBlock(block, func(doc uint32) bool { return doc%3 != 0 }); err != nil {
			t.Fatal(err)
		}
	}
	for _, block := range flush(t, &builder) {
		for n := range 300 {
			_ = Find(block, terms.Hash(word(n)), func(p *Posting) {
				for chunk, count := range p.Chunks() {
					got[fmt.Sprint(word(n), " ", p.Doc, chunk)] = count
				}
			})
		}
	}
	if len(want) < 1000 || !maps.Equal(got, want) {
		t.Errorf("%d counts differ from the %d wanted", len(got), len(want))
	}
}

func FuzzDamagedBlocks(f *testing.F) {
	f.Add([]byte{0, 6, 1, 9, 2, 0, 3, 1})
	f.Fuzz(func(t *testing.T, block []byte) {
		var builder Builder
		err := builder.AddBlock(block, func(uint32) bool { return true })
		if found := Find(block, 0, func(p *Posting) { _ = maps.Collect(p.Chunks()) }); err == nil && found != nil {
			t.Errorf("a block that merges cannot be searched: %v", found)
		}
		if chunks, _ := DecodeChunks(block); len(chunks) > len(block) {
			t.Errorf("%d chunks from %d bytes", len(chunks), len(block))
		}
	})
}
