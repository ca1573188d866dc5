package terms

import (
	"strings"
	"sync"

	"github.com/zeebo/xxh3"
)

// shortestStem keeps short words such as "bus" and "ring" whole.
const shortestStem = 3

// Stem cuts English endings from a lower-case word, so that "parses", "parser" and "parsing" meet.
// It cuts less than Porter's algorithm, which joins words that code keeps apart.
func Stem(word string) string {
	switch {
	case word == "note", word == "notes", word == "theme", word == "themes": // Their stems would be stop words.
		return strings.TrimSuffix(word, "s")
	case cuttable(word, "ies"), cuttable(word, "ied"):
		return word[:len(word)-3] + "y"
	case cuttable(word, "s") && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us"):
		word = word[:len(word)-1]
	}
	if cuttable(word, "ization") {
		return word[:len(word)-len("ation")]
	}
	for _, ending := range [...]string{"ing", "ion", "ed", "er", "or", "e"} {
		if !cuttable(word, ending) {
			continue
		}
		stem := word[:len(word)-len(ending)]
		if !strings.ContainsAny(stem, "aeiouy") {
			return word
		}
		if n := len(stem); ending != "e" && n > shortestStem && stem[n-1] == stem[n-2] &&
			strings.IndexByte("bgmnprt", stem[n-1]) >= 0 {
			return stem[:n-1]
		}
		return stem
	}
	return word
}

func cuttable(word, ending string) bool {
	return len(word)-len(ending) >= shortestStem && strings.HasSuffix(word, ending)
}

// Stop reports whether a term is one of the English words that say nothing of a task's subject.
func Stop(term string) bool { return stopTerms()[term] }

var stopTerms = sync.OnceValue(func() map[string]bool {
	terms := map[string]bool{}
	for word := range strings.FieldsSeq(`about also am an and are as at be because been being but by can could did do does doesn
		don for from had has have he here how however if in into is isn it its just ll me might my no not of on or our please
		really seems she should so some such than thank thanks that the their them then there these they think this those to
		us ve very was we were what when which while who why will with would you your`) {
		terms[Stem(word)] = true
	}
	return terms
})

// Hash is the form in which a term is stored.
func Hash(term string) uint32 { return uint32(xxh3.HashString(term)) }
