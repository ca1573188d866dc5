package rank

import (
	"math"
	"slices"

	"cairn/internal/source/terms"
)

// TermFeature is one thing that is known of a word of the task, whatever the file. From its features the
// model tells the subject from the chatter.
type TermFeature int

// The features.
const (
	// Where and how the task has the word.
	InTitle TermFeature = iota
	OpensTitle
	InScope
	InSentences
	InFence
	Lateness
	Repeats
	IsCode
	IsCompound
	IsPart
	IsJoined
	// How rare it is in the project.
	Rarity
	RarityInSource
	// What the history says of it. These are 0 without one, and stand last so that training can clear them.
	CommonInCommits
	HeldByChanged
	BeatsChance

	// TermFeatureCount is the number of features.
	TermFeatureCount
)

// TermFeatures holds a value for each TermFeature.
type TermFeatures [TermFeatureCount]float32

// TermFeatureNames are the names under which the model's file lists the features.
var TermFeatureNames = [TermFeatureCount]string{
	"in-title", "opens-title", "in-scope", "in-sentences", "in-fence", "lateness", "repeats", "is-code", "is-compound",
	"is-part", "is-joined",
	"rarity", "rarity-in-source", "common-in-commits", "held-by-changed", "beats-chance",
}

// fewCommits keeps a word of a young repository's only commits from looking common.
const fewCommits = 100

func (s *search) setTermFeatures() {
	s.termFeatures = make([]TermFeatures, len(s.terms))
	for i := range s.terms {
		t := &s.terms[i]
		list := &s.lists[i]
		v := &s.termFeatures[i]
		v[InTitle] = flag(t.title)
		v[OpensTitle] = flag(t.opens)
		v[InScope] = flag(t.scope)
		v[InSentences] = log1p(float32(t.inSentences)) / 2
		v[InFence] = float32(t.inFences) / float32(t.count)
		v[Lateness] = log1p(float32(i)) / 5
		v[Repeats] = log1p(float32(t.count-1)) / 2
		whole := terms.Whole(t.word) == t.text
		v[IsCode] = flag(t.code)
		v[IsJoined] = flag(t.joined)
		v[IsCompound] = flag(whole && len(terms.Terms(t.word)) > 1)
		v[IsPart] = flag(!whole && !t.joined)
		v[Rarity] = list.idf / log1p(s.size.files)
		v[RarityInSource] = 1 - log1p(list.source.files)/log1p(s.size.sources+1)

		record := s.history.records[i]
		v[CommonInCommits] = log1p(float32(len(s.history.hits[i]))) / log1p(float32(len(s.History.Commits)+fewCommits))
		// Two imagined commits that go by chance steady the share of a word that few commits have.
		chance := (2*record.expected + 0.01) / 2.02
		v[HeldByChanged] = (record.held + 2.02*chance) / (record.changes + 2.02)
		v[BeatsChance] = (logOdds(v[HeldByChanged]) - logOdds(chance)) / 4
	}
}

func logOdds(share float32) float32 {
	share = min(share, 0.9999) // Rounding in long sums can carry a share past 1.
	return float32(math.Log(float64(share / (1 - share))))
}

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
