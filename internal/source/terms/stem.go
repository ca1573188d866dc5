package terms

import (
	"strings"
	"sync"

	"github.com/zeebo/xxh3"
)

// shortestStem keeps short words such as "bus" and "ring" whole.
const shortestStem = 3

// Stem cuts English endings from a lower-case word, so that "parses", "parser" and "parsing" meet.
// It cuts less than Porter's algorithm, which joins words that code keeps apart. A stop word is its
// own stem, and no ending is cut so far as to make one.
func Stem(word string) string {
	switch {
	case Stop(word):
		return word
	case cuttable(word, "ies"), cuttable(word, "ied"):
		return word[:len(word)-3] + "y"
	case cuttable(word, "s") && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us"):
		word = word[:len(word)-1]
	}
	// "rendering" has two endings, and "render" the same less one.
	for {
		stem := cutEnding(word)
		if stem == word {
			return word
		}
		word = stem
	}
}

func cutEnding(word string) string {
	if cuttable(word, "ization") {
		return word[:len(word)-len("ation")]
	}
	for _, ending := range [...]string{"ing", "ion", "ed", "er", "or", "e"} {
		if !cuttable(word, ending) {
			continue
		}
		stem := word[:len(word)-len(ending)]
		n := len(stem)
		switch {
		case !strings.ContainsAny(stem, "aeiouy"):
			return word
		case Stop(stem) && (ending == "ing" || ending == "ed"):
			return stem + "e" // "theming" is "theme", not "them".
		case Stop(stem):
			return word
		case ending != "e" && n > shortestStem && stem[n-1] == stem[n-2] &&
			strings.IndexByte("bgmnprt", stem[n-1]) >= 0:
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
func Stop(term string) bool { return len(term) <= len("because") && stopWords()[term] }

var stopWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`about also am an and are as at be because been being but by can could did do
		does doesn don for from had has have having he here how however if in into is isn it its just ll me might my
		no not of on or our please really seem seemed seems she should so some such than thank thanks that the their
		them then there these they think this those to us ve very was we were what when which while who why will with
		would you your`) {
		words[word] = true
	}
	return words
})

// Hash is the form in which a term is stored.
func Hash(term string) uint32 { return uint32(xxh3.HashString(term)) }
