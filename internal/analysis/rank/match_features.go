package rank

import (
	"slices"

	"cairn/internal/source/terms"
)

// MatchFeature is one feature in which a file can have a word of the task.
type MatchFeature int

// The match features.
const (
	InText MatchFeature = iota
	ShareOfUses
	NearMostUses
	InManyChunks
	InOneChunk
	InBestChunk
	InNames
	InBestName
	AsDefinition
	AsType
	InPath
	InFileName
	// Those of history stand last, so that training can clear them.
	InCommits
	InRecentCommits
	ShareOfCommits

	// MatchFeatureCount is the number of features.
	MatchFeatureCount
)

// MatchFeatureNames are the names under which the model's file lists the features.
var MatchFeatureNames = [MatchFeatureCount]string{
	"in-text", "share-of-uses", "near-most-uses", "in-many-chunks", "in-one-chunk", "in-best-chunk", "in-names",
	"in-best-name",
	"as-definition", "as-type", "in-path", "in-file-name", "in-commits", "in-recent-commits", "share-of-commits",
}

// WordMatch is how strongly, from 0 to about 1, one file has one word in each way.
type WordMatch struct {
	// Word is its position among the task's.
	Word     int32
	Features [MatchFeatureCount]float32
}

// landmarks are the parts of a candidate in which a word may count for more.
type landmarks struct {
	bestChunk          int
	bestName, fileName []string
	types              map[string]bool
}

func (c *Candidate) landmarks() landmarks {
	marks := landmarks{fileName: terms.Terms(ownName(c.File.Path)), types: map[string]bool{}}
	for i, m := range c.chunkMatches {
		if m.task > c.chunkMatches[marks.bestChunk].task {
			marks.bestChunk = i
		}
	}
	for i := range c.symbols {
		_, name := splitName(&c.symbols[i])
		if c.symbols[i].Kind.IsType() {
			marks.types[terms.Whole(name)] = true
		}
		if len(c.chunks) > 0 && c.chunks[marks.bestChunk].Symbol == i {
			marks.bestName = terms.Terms(name)
		}
	}
	return marks
}

// matchWords lists, for each candidate, the words that it or its commits have.
func (s *search) matchWords() {
	marks := make([]landmarks, len(s.candidates))
	for i, c := range s.candidates {
		marks[i] = c.landmarks()
		c.matches = make([]WordMatch, 0, len(c.hits))
	}
	read := make([]int, len(s.candidates))
	for term := range s.terms {
		s.tallyCommits(term)
		for i, c := range s.candidates {
			m := WordMatch{Word: int32(term)}
			tally := s.history.tallies[c.fileID]
			if read[i] < len(c.terms) && c.terms[read[i]] == term {
				s.setMatchFeatures(&m, c, c.hits[read[i]], &marks[i])
				read[i]++
			} else if tally.count == 0 {
				continue
			}
			m.Features[InCommits] = s.history.gain(c.fileID)
			m.Features[InRecentCommits] = tally.recent / (tally.recent + 0.5)
			m.Features[ShareOfCommits] = tally.share / (s.history.records[term].changes + 2)
			c.matches = append(c.matches, m)
		}
	}
}

func (s *search) setMatchFeatures(m *WordMatch, c *Candidate, h *hit, marks *landmarks) {
	const maxGain = k1 + 1
	v := &m.Features
	text := s.terms[m.Word].text
	source := &s.lists[m.Word].source
	uses := float32(h.Body)
	v[InText] = saturate(h.Body, c.File.Lengths.Body, s.size.body) / maxGain
	v[ShareOfUses] = min(uses/(source.uses+1), 1)
	v[NearMostUses] = min(uses/(source.maxUses+1), 1)
	var chunks float32
	for chunk, gain := range c.chunkGains(h) {
		chunks++
		v[InOneChunk] = max(v[InOneChunk], gain/maxGain)
		v[InBestChunk] += flag(chunk == marks.bestChunk) * gain / maxGain
	}
	v[InManyChunks] = log1p(chunks) / 3
	v[InNames] = saturate(h.Names, c.File.Lengths.Names, s.size.names) / maxGain
	v[InBestName] = flag(slices.Contains(marks.bestName, text))
	v[AsDefinition] = flag(h.Defined) / max(source.definers, 1)
	v[AsType] = flag(marks.types[text])
	v[InPath] = flag(h.InPath)
	v[InFileName] = flag(slices.Contains(marks.fileName, text))
}
