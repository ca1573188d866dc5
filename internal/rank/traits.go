package rank

import (
	"math"

	"cairn/internal/words"
)

// Trait is one thing that is known of a word of the task, whatever the file. From its traits the
// model tells the subject from the chatter.
type Trait int

// The traits.
const (
	// Where and how the task has the word.
	InTitle Trait = iota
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

	// TraitCount is the number of traits.
	TraitCount
)

// Traits holds a value for each Trait.
type Traits [TraitCount]float32

// TraitNames are the names under which the model's file lists the traits.
var TraitNames = [TraitCount]string{
	"in-title", "opens-title", "in-scope", "in-sentences", "in-fence", "lateness", "repeats", "is-code", "is-compound", "is-part", "is-joined",
	"rarity", "rarity-in-source", "common-in-commits", "held-by-changed", "beats-chance",
}

// fewCommits keeps a word of a young repository's only commits from looking common.
const fewCommits = 100

func (s *search) setTraits() {
	s.traits = make([]Traits, len(s.terms))
	for i := range s.terms {
		t, list, v := &s.terms[i], &s.lists[i], &s.traits[i]
		v[InTitle], v[OpensTitle], v[InScope] = flag(t.title), flag(t.opens), flag(t.scope)
		v[InSentences], v[InFence] = log1p(float32(t.inSentences))/2, float32(t.inFences)/float32(t.count)
		v[Lateness], v[Repeats] = log1p(float32(i))/5, log1p(float32(t.count-1))/2
		whole := words.Whole(t.word) == t.text
		v[IsCode], v[IsJoined] = flag(t.code), flag(t.joined)
		v[IsCompound], v[IsPart] = flag(whole && len(words.Terms(t.word)) > 1), flag(!whole && !t.joined)
		v[Rarity], v[RarityInSource] = list.idf/log1p(s.size.files), 1-log1p(list.source.files)/log1p(s.size.sources+1)

		record := s.past.records[i]
		v[CommonInCommits] = log1p(float32(len(s.past.hits[i]))) / log1p(float32(len(s.History.Commits)+fewCommits))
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
