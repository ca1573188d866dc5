package rank

import "cairn/internal/source/history"

const (
	// bodyShare is the weight of a word in a commit's body, where one in its subject weighs 1.
	bodyShare = 0.4
	// recentCommits is the age, in commits, at which a change counts half as recent; recentWords is
	// the same for the words of its message.
	recentCommits = 150
	recentWords   = 300
)

// past is the history laid over today's files and the task's terms.
type past struct {
	// places maps the history's paths to places in the index; it is -1 for a file that is gone.
	places []int32
	// sources counts each commit's source files.
	sources []float32
	// files is by place in the index.
	files []activity
	// hits, idf and records are by term; idf is its rarity among commit messages.
	hits    [][]commitHit
	idf     []float32
	records []record
	// tallies is by place, for the term that tallyCommits was last given; tallied lists those that are set.
	tallies []tally
	tallied []int32
}

// activity is how a file has changed. In fixes and share, a commit is split among its source files.
type activity struct {
	changes, recent, last, fixes, share float32
	isSource                            bool
}

// commitHit is one of the task's terms in one commit.
type commitHit struct {
	commit int32
	share  float32
}

// record is how well a term has pointed at files: of the changes that commits with the term made to
// source files, held went to files that have it. By chance, the share would be expected.
type record struct{ changes, held, expected float32 }

// tally counts a term in the messages of one file's commits.
type tally struct{ count, recent, share float32 }

func (s *search) readPast() {
	p := &s.past
	commits := s.History.Commits
	p.places = make([]int32, len(s.History.Paths))
	p.sources = make([]float32, len(commits))
	p.files = make([]activity, len(s.files))
	p.tallies = make([]tally, len(s.files))
	for i, path := range s.History.Paths {
		p.places[i] = -1
		if place, ok := s.Index.Find(path); ok {
			p.places[i] = int32(place)
			p.files[place].isSource = roleOf(&s.files[place]) == sourceRole
		}
	}
	for age := range commits {
		p.note(&commits[age], age)
	}
	s.findInCommits()
}

func (p *past) note(commit *history.Commit, age int) {
	for _, file := range commit.Files {
		p.sources[age] += flag(p.places[file] >= 0 && p.files[p.places[file]].isSource)
	}
	for _, file := range commit.Files {
		if p.places[file] < 0 {
			continue
		}
		a := &p.files[p.places[file]]
		share := 1 / max(p.sources[age], 1)
		if a.changes++; a.changes == 1 {
			a.last = 1 - log1p(float32(age))/9
		}
		a.recent += recentCommits / float32(recentCommits+age) / float32(len(commit.Files))
		a.fixes = a.fixes + share*flag(commit.Fix)
		a.share = a.share + share*flag(a.isSource)
	}
}

func (s *search) findInCommits() {
	// The filter turns away nearly every term of every commit without a map look-up.
	var filter [1 << 13]bool
	places := make(map[uint32]int, len(s.terms))
	for i := range s.terms {
		places[s.terms[i].hash] = i
		filter[s.terms[i].hash%uint32(len(filter))] = true
	}
	p := &s.past
	p.hits = make([][]commitHit, len(s.terms))
	p.idf = make([]float32, len(s.terms))
	note := func(commit int, terms []uint32, share float32) {
		for _, hash := range terms {
			if !filter[hash%uint32(len(filter))] {
				continue
			}
			if term, ok := places[hash]; ok {
				p.hits[term] = append(p.hits[term], commitHit{int32(commit), share})
			}
		}
	}
	for i := range s.History.Commits {
		if commit := &s.History.Commits[i]; len(commit.Files) > 0 {
			note(i, commit.Subject, 1)
			note(i, commit.Body, bodyShare)
		}
	}
	for i, hits := range p.hits {
		p.idf[i] = rarity(float32(len(hits)), float32(len(s.History.Commits)))
	}
}

// tallyCommits fills in the tallies for one term.
func (s *search) tallyCommits(term int) {
	p := &s.past
	for _, place := range p.tallied {
		p.tallies[place] = tally{}
	}
	p.tallied = p.tallied[:0]
	for _, h := range p.hits[term] {
		files := s.History.Commits[h.commit].Files
		count := h.share * min(3/float32(len(files)), 1)
		share := h.share / max(p.sources[h.commit], 1)
		for _, file := range files {
			place := p.places[file]
			if place < 0 {
				continue
			}
			t := &p.tallies[place]
			if t.count == 0 {
				p.tallied = append(p.tallied, place)
			}
			t.count = t.count + count
			t.recent = t.recent + count*recentWords/float32(recentWords+h.commit)
			t.share += share * flag(p.files[place].isSource)
		}
	}
}

// gain is the tallied term's worth in a file's commits, from 0 to 1; a file that changes often needs more.
func (p *past) gain(place int) float32 {
	count := p.tallies[place].count
	return count / (count + 0.5 + p.files[place].changes/25)
}
