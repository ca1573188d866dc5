package rank

// usualChunk is the number of terms in a function of ordinary size.
const usualChunk = 90

// matchChunks scores each function-sized piece of the candidates: words that stand together say
// more than the same words strewn over a long file.
func (s *search) matchChunks() (err error) {
	covers := make(map[*Candidate][]float32, len(s.candidates))
	for _, c := range s.candidates {
		if c.File.Doc == 0 {
			continue
		}
		if c.chunks, err = s.Index.Chunks(c.File); err != nil {
			return err
		}
		n := len(c.chunks)
		scores := make([]float32, 3*n)
		c.chunkScores, c.titleScores, covers[c] = scores[:n], scores[n:2*n], scores[2*n:]
	}
	table := s.byPlace()
	for i := range s.lists {
		for h := range s.lists[i].hits {
			if found := &s.lists[i].hits[h]; table[found.place] != nil {
				c := table[found.place]
				c.terms = append(c.terms, i)
				s.scoreChunks(c, i, found, covers[c])
			}
		}
	}
	mass, _ := s.titleMass()
	for _, c := range s.candidates {
		v := &c.Signals
		for i, score := range c.chunkScores {
			v[Chunk], v[SecondChunk] = max(v[Chunk], score), max(v[SecondChunk], min(v[Chunk], score))
			v[TitleChunk], v[ChunkCover] = max(v[TitleChunk], c.titleScores[i]), max(v[ChunkCover], covers[c][i]/mass)
		}
	}
	s.relative(Chunk, TitleChunk, SecondChunk)
	return nil
}

func (s *search) scoreChunks(c *Candidate, term int, found *hit, cover []float32) {
	list := &s.lists[term]
	for chunk, count := range found.Chunks() {
		if chunk < 0 || chunk >= len(c.chunks) {
			return
		}
		gain := saturate(int32(count), int32(c.chunks[chunk].Length), usualChunk)
		c.chunkScores[chunk] += list.weight * gain
		if s.terms[term].title {
			c.titleScores[chunk] += list.idf * gain
			cover[chunk] += list.idf
		}
	}
}
