package rank

import (
	"math"
	"path"
	"strings"

	"cairn/internal/postings"
	"cairn/internal/scan"
	"cairn/internal/words"
)

// BM25's usual constants.
const (
	k1           = 1.2
	lengthWeight = 0.75
)

// proseShare is how much a file that is not code counts toward a term's commonness.
const proseShare = 0.2

// termList is one term's postings.
type termList struct {
	hits []hit
	// idf is the term's rarity, and weight that times its weight in the task. Both are 0 if no file has it.
	idf, weight float32
}

type hit struct {
	place int32
	postings.Posting
}

// roughSignals are known of every file. All but cover, rarest and rare are relative.
type roughSignals struct {
	text, title, names, path, defines, commits, mention float32
	// cover is the share of the title's weight that the file has, and rarest its rarest title term's.
	cover, rarest float32
	prose, rare   float32
}

// corpus is the size of the project, as BM25 needs it.
type corpus struct{ files, named, body, names, path float32 }

func (s *search) corpus() corpus {
	var c corpus
	var written float32
	for i := range s.files {
		file := &s.files[i]
		share := float32(proseShare)
		if file.IsCode() {
			share = 1
		}
		c.files += share
		if file.Traits.Foreign() || file.Lengths.Body == 0 {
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
	c.body, c.path, c.names = max(c.body/max(written, 1), 1), max(c.path/max(written, 1), 1), max(c.names/max(c.named, 1), 1)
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
	size := s.corpus()
	s.lists = make([]termList, len(s.terms))
	var arena []hit
	for i := range s.terms {
		if cap(arena)-len(arena) < 256 {
			arena = make([]hit, 0, 4096)
		}
		hits := arena[len(arena):]
		err := s.Index.Postings(s.terms[i].hash, func(place int, posting *postings.Posting) {
			hits = append(hits, hit{int32(place), *posting})
		})
		if err != nil {
			return err
		}
		if len(arena)+len(hits) <= cap(arena) {
			arena = arena[:len(arena)+len(hits)]
		}
		s.lists[i].hits = hits
		s.scoreTerm(&s.terms[i], &s.lists[i], size)
	}
	s.scaleRough()
	return nil
}

func (s *search) scoreTerm(t *term, list *termList, size corpus) {
	var inText, inNames, inPaths, definers, inSource float32
	for i := range list.hits {
		h := &list.hits[i]
		file, share := &s.files[h.place], float32(proseShare)
		if file.IsCode() {
			share = 1
		}
		inText, inNames, inPaths = inText+share, inNames+flag(h.Names > 0), inPaths+flag(h.InPath)
		if roleOf(file) == sourceRole {
			definers, inSource = definers+flag(h.Defined), inSource+1
		}
	}
	if len(list.hits) == 0 {
		return
	}
	list.idf = rarity(float32(math.Round(float64(inText)*5))/5, size.files) // Rounding hides the order of the sum.
	list.weight = list.idf * t.weight()
	nameIDF, pathIDF, title := rarity(inNames, size.named), rarity(inPaths, float32(len(s.files))), flag(t.title)
	for i := range list.hits {
		h := &list.hits[i]
		r, lengths := &s.rough[h.place], s.files[h.place].Lengths
		gain := list.idf * saturate(h.Body, lengths.Body, size.body)
		r.text, r.title = r.text+t.weight()*gain, r.title+title*gain
		r.prose += flag(t.prose) * t.weight() * gain
		r.rare += (0.5 + flag(t.prose)) / max(inSource, 1)
		r.cover, r.rarest = r.cover+title*list.idf, max(r.rarest, title*list.idf)
		if h.Names > 0 {
			r.names += t.weight() * nameIDF * saturate(h.Names, lengths.Names, size.names)
		}
		if h.InPath {
			r.path += t.weight() * pathIDF * saturate(1, lengths.Path, size.path)
		}
		if h.Defined && (t.code || t.title) {
			r.defines += (1 + 2*title) / max(definers, 1)
		}
	}
}

func (r *roughSignals) relative() [6]*float32 {
	return [...]*float32{&r.text, &r.title, &r.names, &r.path, &r.defines, &r.prose}
}

func (s *search) scaleRough() {
	var scales [6]scaler
	for place := range s.rough {
		if r := &s.rough[place]; r.text+r.path > 0 {
			for i, value := range r.relative() {
				scales[i].see(&s.files[place], *value)
			}
		}
	}
	for place := range s.rough {
		if r := &s.rough[place]; r.text+r.path > 0 {
			for i, value := range r.relative() {
				*value = scales[i].apply(*value)
			}
		}
	}
}

// titleMass is the summed rarity of the title's terms that the project has, and the rarest one's.
func (s *search) titleMass() (sum, rarest float32) {
	for i := range s.terms {
		if s.terms[i].title {
			sum, rarest = sum+s.lists[i].idf, max(rarest, s.lists[i].idf)
		}
	}
	return max(sum, 1e-6), max(rarest, 1e-6)
}

func (s *search) setText() {
	mass, rarest := s.titleMass()
	for _, c := range s.candidates {
		r, v := &s.rough[c.place], &c.Signals
		v[Text], v[Title], v[Names], v[Path] = r.text, r.title, r.names, r.path
		v[Cover], v[RarestWord] = r.cover/mass, r.rarest/rarest
		v[Prose], v[RareWords] = r.prose, log1p(r.rare)
		own, folder := ownName(c.File.Path)
		v[FileNameRarity] = s.nameRarity(own)
		v[FileName], v[FileNameInTitle] = s.spelled(own)
		_, v[FolderName] = s.spelled(folder)
	}
}

// ownName is what a file is called, and its folder. An index file goes by its folder's name.
func ownName(file string) (own, folder string) {
	dir, stem := scan.Dir(file), stemOf(file)
	if isIndexName(stem) && dir != "." {
		return path.Base(dir), path.Base(scan.Dir(dir))
	}
	return stem, path.Base(dir)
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
	place, ok := s.places[words.Whole(strings.ReplaceAll(name, "-", ""))]
	if !ok {
		return 0
	}
	t := &s.terms[place]
	return s.lists[place].idf / log1p(float32(len(s.files))) * (1 + flag(t.prose) + 2*flag(t.title)) / 3
}

// spelled is the share of a name's parts that the task has, and that its title has.
func (s *search) spelled(name string) (inTask, inTitle float32) {
	parts := 0
	for word := range words.All(name) {
		for part := range words.Parts(word) {
			parts++
			if found := s.term(words.Stem(strings.ToLower(part))); found != nil {
				inTask, inTitle = inTask+1, inTitle+flag(found.title)
			}
		}
	}
	if whole := s.term(words.Whole(strings.ReplaceAll(name, "-", ""))); whole != nil {
		return 1, max(flag(whole.title), inTitle/float32(max(parts, 1)))
	}
	return inTask / float32(max(parts, 1)), inTitle / float32(max(parts, 1))
}
