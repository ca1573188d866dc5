package rank

import (
	"math"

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
