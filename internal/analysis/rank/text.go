package rank

import (
	"math"

	"cairn/internal/index"
	"cairn/internal/index/postings"
)

// BM25's usual constants.
const (
	k1           = 1.2
	lengthWeight = 0.75
)

// shareOf is how much a file counts toward a term's commonness.
func shareOf(file *index.File) float32 {
	if file.IsCode() {
		return 1
	}
	return 0.2
}

// termList is one term's postings.
type termList struct {
	hits []hit
	// idf is the term's rarity, and weight that times its weight in the task. Both are 0 if no file has it.
	idf, weight float32
	source      sourceCounts
}

// sourceCounts is how a term lies in the source files.
type sourceCounts struct{ files, definers, uses, maxUses float32 }

type hit struct {
	fileID int32
	postings.Posting
}

// firstPassSignals are known of every file. All but mention, exact, cover and rare are relative.
type firstPassSignals struct {
	text, title, names, path, defines, mention float32
	exact                                      float32
	commits, commitWords, recent               float32
	// cover sums the rarity of the title's terms that the file has.
	cover, rare float32
}

// corpus is the size of the project, as BM25 needs it.
type corpus struct{ files, sources, named, body, names, path float32 }

func (s *search) corpus() corpus {
	var c corpus
	var written float32
	for i := range s.files {
		file := &s.files[i]
		share := shareOf(file)
		c.files += share
		c.sources += flag(roleOf(file) == sourceRole)
		if file.Flags.Foreign() || file.Lengths.Body == 0 {
			continue
		}
		written += share
		c.body += share * float32(file.Lengths.Body)
		c.path += share * float32(file.Lengths.Path)
		if file.Lengths.Names > 0 {
			c.named++
			c.names += float32(file.Lengths.Names)
		}
	}
	c.body = max(c.body/max(written, 1), 1)
	c.path = max(c.path/max(written, 1), 1)
	c.names = max(c.names/max(c.named, 1), 1)
	return c
}

func rarity(having, of float32) float32 {
	return float32(math.Log(1 + float64((max(of-having, 0)+0.5)/(having+0.5))))
}

// saturate is BM25's gain for a count in a field of the given length, where mean is the usual one.
func saturate(count, length int32, mean float32) float32 {
	return float32(count) * (k1 + 1) / (float32(count) + k1*(1-lengthWeight+lengthWeight*float32(length)/mean))
}

// matchText scores every file that has one of the task's terms.
func (s *search) matchText() error {
	s.size = s.corpus()
	s.lists = make([]termList, len(s.terms))
	var arena []hit
	for i := range s.terms {
		if cap(arena)-len(arena) < 256 {
			arena = make([]hit, 0, 4096)
		}
		hits := arena[len(arena):]
		keep := func(fileID int, posting *postings.Posting) { hits = append(hits, hit{int32(fileID), *posting}) }
		err := s.Index.Postings(s.terms[i].hash, keep)
		if err == nil && len(hits) == 0 && s.respell(i) {
			err = s.Index.Postings(s.terms[i].hash, keep)
		}
		if err != nil {
			return err
		}
		if len(arena)+len(hits) <= cap(arena) {
			arena = arena[:len(arena)+len(hits)]
		}
		s.lists[i].hits = hits
		s.scoreTerm(&s.terms[i], &s.lists[i])
	}
	return nil
}

func (s *search) scoreTerm(t *term, list *termList) {
	size := &s.size
	source := &list.source
	var inText, inNames, inPaths float32
	for i := range list.hits {
		h := &list.hits[i]
		file := &s.files[h.fileID]
		inText += shareOf(file)
		inNames += flag(h.Names > 0)
		inPaths += flag(h.InPath)
		if roleOf(file) == sourceRole {
			source.files++
			source.definers += flag(h.Defined)
			source.uses += float32(h.Body)
			source.maxUses = max(source.maxUses, float32(h.Body))
		}
	}
	if len(list.hits) == 0 {
		return
	}
	list.idf = rarity(float32(math.Round(float64(inText)*5))/5, size.files) // Rounding hides the order of the sum.
	list.weight = list.idf * t.weight()
	nameIDF := rarity(inNames, size.named)
	pathIDF := rarity(inPaths, float32(len(s.files)))
	title := flag(t.title)
	for i := range list.hits {
		h := &list.hits[i]
		r := &s.firstPass[h.fileID]
		lengths := s.files[h.fileID].Lengths
		gain := list.idf * saturate(h.Body, lengths.Body, size.body)
		r.text += t.weight() * gain
		r.title += title * gain
		r.rare += (0.5 + flag(t.prose)) / max(source.files, 1)
		r.cover += title * list.idf
		if h.Names > 0 {
			r.names += t.weight() * nameIDF * saturate(h.Names, lengths.Names, size.names)
		}
		if h.InPath {
			r.path += t.weight() * pathIDF * saturate(1, lengths.Path, size.path)
		}
		if h.Defined && (t.code || t.title) {
			r.defines += (1 + 2*title) / max(source.definers, 1)
		}
	}
}

func (r *firstPassSignals) relative() [8]*float32 {
	return [...]*float32{&r.text, &r.title, &r.names, &r.path, &r.defines, &r.commits, &r.commitWords, &r.recent}
}

func (s *search) scaleFirstPass() {
	var scales [8]scaler
	for fileID := range s.firstPass {
		if r := &s.firstPass[fileID]; r.text+r.path+r.recent > 0 {
			for i, value := range r.relative() {
				scales[i].see(&s.files[fileID], *value)
			}
		}
	}
	for fileID := range s.firstPass {
		if r := &s.firstPass[fileID]; r.text+r.path+r.recent > 0 {
			for i, value := range r.relative() {
				*value = scales[i].apply(*value)
			}
		}
	}
}

// titleMass is the summed rarity of the title's terms that the project has.
func (s *search) titleMass() (sum float32) {
	for i := range s.terms {
		sum += flag(s.terms[i].title) * s.lists[i].idf
	}
	return max(sum, 1e-6)
}

func (s *search) setText() {
	mass := s.titleMass()
	for _, c := range s.candidates {
		r := &s.firstPass[c.fileID]
		v := &c.Signals
		own := ownName(c.File.Path)
		v[Text] = r.text
		v[Title] = r.title
		v[Names] = r.names
		v[Path] = r.path
		v[Cover] = r.cover / mass
		v[RareWords] = log1p(r.rare)
		v[FileNameRarity] = s.nameRarity(own)
		v[FileNameLike] = s.likeness(own)
		v[FileName], v[FileNameInTitle] = s.spelled(own)
	}
}
