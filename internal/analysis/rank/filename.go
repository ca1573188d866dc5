package rank

import (
	"path"
	"strings"

	"github.com/agnivade/levenshtein"

	"cairn/internal/source/files"
	"cairn/internal/source/terms"
)

// ownName is what a file is called. An index file goes by its folder's name.
func ownName(file string) string {
	dir := files.Dir(file)
	stem := stemOf(file)
	if isIndexName(stem) && dir != "." {
		return path.Base(dir)
	}
	return stem
}

func stemOf(file string) string {
	name := file[strings.LastIndexByte(file, '/')+1:]
	if cut := strings.LastIndexByte(name, '.'); cut > 0 {
		return name[:cut]
	}
	return name
}

func isIndexName(stem string) bool {
	return stem == "__init__" || stem == "index" || stem == "mod"
}

// nameRarity is how rare a name is, if the task spells all of it.
func (s *search) nameRarity(name string) float32 {
	termID, ok := s.termIDs[terms.Whole(strings.ReplaceAll(name, "-", ""))]
	if !ok {
		return 0
	}
	t := &s.terms[termID]
	return s.lists[termID].idf / log1p(float32(len(s.files))) * (1 + flag(t.prose) + 2*flag(t.title)) / 3
}

// spelled is the share of a name's parts that the task has, and that its title has.
func (s *search) spelled(name string) (inTask, inTitle float32) {
	parts := 0
	for word := range terms.All(name) {
		for part := range terms.Parts(word) {
			parts++
			if found := s.term(terms.Stem(strings.ToLower(part))); found != nil {
				inTask++
				inTitle += flag(found.title)
			}
		}
	}
	if whole := s.term(terms.Whole(strings.ReplaceAll(name, "-", ""))); whole != nil {
		return 1, max(flag(whole.title), inTitle/float32(max(parts, 1)))
	}
	return inTask / float32(max(parts, 1)), inTitle / float32(max(parts, 1))
}

// likeness is the share of a name's parts that the task's sentences lack but nearly have: cut short,
// run together with another word, or misspelled.
func (t *task) likeness(name string) float32 {
	var parts, sum float32
	for part := range terms.Parts(strings.ReplaceAll(name, "-", "_")) {
		parts++
		stem := terms.Stem(strings.ToLower(part))
		best := float32(0)
		if t.term(stem) != nil {
			continue
		}
		for i := range t.terms {
			if found := &t.terms[i]; found.prose && !found.joined {
				best = max(best, resemblance(found.text, stem))
			}
		}
		sum += best
	}
	return sum / max(parts, 1)
}

// resemblance is 0 for unlike words, and else the shorter one's share of the longer.
func resemblance(short, long string) float32 {
	if len(short) > len(long) {
		short, long = long, short
	}
	alike := len(short) >= 3 && strings.HasPrefix(long, short) || len(short) >= 4 && strings.Contains(long, short) ||
		oneSlipApart(short, long)
	return flag(alike) * float32(len(short)) / float32(max(len(long), 1))
}

// shortestSlip is the length below which words that differ in a letter are more likely two words.
const shortestSlip = 6

func oneSlipApart(a, b string) bool {
	return min(len(a), len(b)) >= shortestSlip && max(len(a)-len(b), len(b)-len(a)) <= 1 && a[0]|0x20 == b[0]|0x20 &&
		levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b)) == 1
}

// respell turns a word of the title that no file has into the source file's name that it misspells, if there is one.
func (s *search) respell(termID int) bool {
	t := &s.terms[termID]
	if !t.title || t.joined || len(t.word) < shortestSlip || terms.Whole(t.word) != t.text {
		return false
	}
	for i := range s.files {
		if roleOf(&s.files[i]) != sourceRole {
			continue
		}
		if name := ownName(s.files[i].Path); oneSlipApart(t.word, name) && s.term(terms.Whole(name)) == nil {
			t.word = name
			t.text = terms.Whole(name)
			t.hash = terms.Hash(t.text)
			s.termIDs[t.text] = termID
			return true
		}
	}
	return false
}
