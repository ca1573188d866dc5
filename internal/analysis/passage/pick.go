package passage

import (
	"cmp"
	"math"
	"slices"

	"cairn/internal/analysis/rank"
)

const (
	// fileTrust flattens the files' scores: a fix often takes the second file as well as the first.
	fileTrust = 0.8
	// minWorth is the chance, for each thousand bytes, below which a passage is not worth reading.
	minWorth = 0.002
	// pinChance is that of a pinned line, if its file is the one to change.
	pinChance = 0.02
	// termShare is the part of a file's chance that goes to the passages with one of the caller's terms.
	termShare = 0.6
	// testShare is what a test inside a source file keeps of its chance.
	testShare = 0.02
	// The bytes that a line's number takes, and a gap's mark.
	numberSize = 5
	gapSize    = 13
	// smallGap is the most bytes of lines that are shown in place of a gap's mark.
	smallGap = 60
)

// Choice is a passage that is worth showing, in the file at an index.
type Choice struct {
	File int
	*Passage
	worth float64
}

// Rank orders the files' passages and pins by their chance for each byte, and drops those of little worth.
func Rank(model *rank.Model, files []File) (choices []Choice) {
	for f := range files {
		file := &files[f]
		weight := math.Pow(file.Score, fileTrust)
		add := func(p *Passage, chance float64) {
			if worth := 1000 * weight * chance / float64(file.size(p.Span)+4*gapSize); worth >= minWorth {
				choices = append(choices, Choice{f, p, worth})
			}
		}
		for i, chance := range file.chances(model) {
			add(&file.Passages[i], chance)
		}
		for i := range file.Surroundings {
			add(&file.Surroundings[i], 1)
		}
		for i := range file.Pins {
			pin := &file.Pins[i]
			if slices.ContainsFunc(file.Exact, func(lines []int) bool { return slices.Contains(lines, pin.Line) }) {
				add(pin, 0.5)
			} else {
				add(pin, pinChance)
			}
		}
	}
	slices.SortStableFunc(choices, func(a, b Choice) int { return cmp.Compare(b.worth, a.worth) })
	return choices
}

// chances says of each passage how likely it is to change, if its file does.
func (f *File) chances(model *rank.Model) []float64 {
	signals := make([][]float32, len(f.Passages))
	for i := range signals {
		signals[i] = f.Passages[i].Signals
	}
	chances := model.Probabilities(signals)
	// A test repeats a task's words, so the model may be very sure of it. It still stands behind the best code.
	bestCode, bestTest := 1e-12, 1e-12
	for i, chance := range chances {
		if f.Passages[i].IsTest {
			bestTest = max(bestTest, chance)
		} else {
			bestCode = max(bestCode, chance)
		}
	}
	sum := 1e-18
	for i := range chances {
		if f.Passages[i].IsTest {
			chances[i] *= min(testShare, bestCode/bestTest/4)
		}
		sum += chances[i]
	}
	for i := range chances {
		chances[i] /= sum
	}
	exact := slices.DeleteFunc(slices.Clone(f.Exact), func(lines []int) bool { return lines == nil })
	if len(exact) == 0 {
		return chances
	}
	mixed := make([]float64, len(chances))
	for i, chance := range chances {
		mixed[i] = (1 - termShare) * chance
	}
	for _, lines := range exact {
		var holders []int
		mass := 1e-12
		for _, line := range lines {
			if at := passageAt(f.Passages, line); at >= 0 && (holders == nil || holders[len(holders)-1] != at) {
				holders = append(holders, at)
				mass += math.Sqrt(chances[at])
			}
		}
		for _, at := range holders {
			mixed[at] += termShare / float64(len(exact)) * math.Sqrt(chances[at]) / mass
		}
	}
	return mixed
}

func (f *File) size(s Span) (bytes int) {
	for _, size := range f.Sizes[s.Line-1 : s.EndLine] {
		bytes += int(size) + numberSize
	}
	return bytes
}

// SurroundingsSize is the bytes that a file's Surroundings take.
func (f *File) SurroundingsSize() (bytes int) {
	var spans []Span
	for _, p := range f.Surroundings {
		spans = append(spans, p.Span)
	}
	for _, span := range f.joined(spans) {
		bytes += f.size(span) + gapSize
	}
	return bytes
}

// Pick takes choices in order while their lines fit in a number of bytes, and counts those that do not. For each
// file it returns the runs of lines to show.
func Pick(files []File, choices []Choice, room int) (shown [][]Span, left int) {
	shown = make([][]Span, len(files))
	sizes := make([]int, len(files))
	for _, choice := range choices {
		file := &files[choice.File]
		spans := file.joined(slices.Concat(shown[choice.File], choice.Signatures, []Span{choice.Span}))
		size := 0
		for _, span := range spans {
			size += file.size(span) + gapSize
		}
		if more := size - sizes[choice.File]; more > room {
			left++
		} else {
			room -= more
			shown[choice.File] = spans
			sizes[choice.File] = size
		}
	}
	return shown, left
}

// Best returns the runs of lines of a file's first few choices.
func Best(files []File, choices []Choice, file, count int) []Span {
	var spans []Span
	for _, choice := range choices {
		if choice.File == file && len(spans) < count {
			spans = append(spans, choice.Span)
		}
	}
	return files[file].joined(spans)
}

// joined sorts spans, and makes one of those that touch or have little between them. None ends in a blank line.
func (f *File) joined(spans []Span) (runs []Span) {
	slices.SortFunc(spans, func(a, b Span) int { return a.Line - b.Line })
	for _, span := range spans {
		for span.EndLine > span.Line && f.Sizes[span.EndLine-1] == 0 {
			span.EndLine--
		}
		if last := len(runs) - 1; last >= 0 && f.isSmallGap(Span{runs[last].EndLine + 1, span.Line - 1}) {
			runs[last].EndLine = max(runs[last].EndLine, span.EndLine)
		} else {
			runs = append(runs, span)
		}
	}
	return runs
}

func (f *File) isSmallGap(gap Span) bool {
	return gap.length() <= 0 || gap.length() <= smallGap/numberSize && f.size(gap) <= smallGap
}
