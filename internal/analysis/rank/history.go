package rank

import (
	"cmp"
	"math"
	"slices"

	"cairn/internal/source/files"
)

const (
	// similarCommits is how many of the best-matching commits vote for their files.
	similarCommits = 20
	// usualSubject is the number of terms in a commit's subject.
	usualSubject = 6
)

// matchHistory gives every file its rough signals of history.
func (s *search) matchHistory() {
	s.readPast()
	s.matchSimilarCommits()
	s.matchCommitWords()
	for place := range s.rough {
		if recent := s.past.files[place].recent; recent > 0 {
			s.rough[place].recent = log1p(recent)
		}
	}
}

// matchSimilarCommits lets the commits whose messages are most like the task vote for their files.
func (s *search) matchSimilarCommits() {
	p := &s.past
	commits := s.History.Commits
	scores := make([]float32, len(commits))
	var matching []int32
	for term, hits := range p.hits {
		weight := s.terms[term].weight() * p.idf[term]
		for _, h := range hits {
			if scores[h.commit] == 0 {
				matching = append(matching, h.commit)
			}
			scores[h.commit] += weight * h.share * saturate(1, int32(len(commits[h.commit].Subject)), usualSubject)
		}
	}
	slices.SortFunc(matching, func(a, b int32) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), int(a-b)) })
	for _, commit := range matching[:min(len(matching), similarCommits)] {
		files := commits[commit].Files
		for _, file := range files {
			if place := p.places[file]; place >= 0 {
				s.rough[place].commits += scores[commit] * scores[commit] / max(p.sources[commit], float32(len(files))/3, 1)
			}
		}
	}
}

// matchCommitWords scores all the messages of a file's commits as one more field of the file. It
// learns the words that people use for it, which its code may never spell.
func (s *search) matchCommitWords() {
	p := &s.past
	var all float32
	for i := range p.files {
		all += p.files[i].share
	}
	p.records = make([]record, len(s.terms))
	for term := range s.terms {
		s.tallyCommits(term)
		r := &p.records[term]
		weight := s.terms[term].weight() * p.idf[term]
		for _, place := range p.tallied {
			s.rough[place].commitWords += weight * p.gain(int(place))
			r.changes += p.tallies[place].share
		}
		for i := range s.lists[term].hits {
			place := s.lists[term].hits[i].place
			r.held = r.held + p.tallies[place].share
			r.expected = r.expected + p.files[place].share/(all+1)
		}
	}
}

// setHistory gives each candidate what its own commits say.
func (s *search) setHistory() {
	table := s.byPlace()
	s.owners = make([]*Candidate, len(s.History.Paths))
	for i, place := range s.past.places {
		if place >= 0 {
			s.owners[i] = table[place]
		}
	}
	for age := range s.History.Commits {
		for _, file := range s.History.Commits[age].Files {
			if c := s.owners[file]; c != nil {
				c.commits = append(c.commits, int32(age))
			}
		}
	}
	folders := map[string]float32{}
	for place := range s.rough {
		if votes := s.rough[place].commits; votes > 0 && s.past.files[place].isSource {
			folders[files.Dir(s.files[place].Path)] += votes
		}
	}
	for _, c := range s.candidates {
		v := &c.Signals
		r := &s.rough[c.place]
		a := &s.past.files[c.place]
		v[SimilarCommits] = r.commits
		v[CommitWords] = r.commitWords
		v[RecentChanges] = r.recent
		v[FolderCommits] = log1p(folders[files.Dir(c.File.Path)] - r.commits*flag(a.isSource))
		v[Changes] = log1p(a.changes)
		v[Fixes] = log1p(a.fixes) / 4
		v[LastChange] = a.last
		v[HasHistory] = log1p(float32(len(s.History.Commits)-1)) / 8
	}
	s.relative(Changes)
	s.setCommitCover()
	s.setCompanions()
}

// setCommitCover finds the share of the title that one small commit of the file has.
func (s *search) setCommitCover() {
	p := &s.past
	covers := make([]float32, len(s.History.Commits))
	var mass float32
	for term, hits := range p.hits {
		if t := &s.terms[term]; t.title {
			mass += flag(!t.joined) * p.idf[term]
			for _, h := range hits {
				covers[h.commit] += p.idf[term] * h.share
			}
		}
	}
	for _, c := range s.candidates {
		for _, commit := range c.commits {
			small := min(4/float32(len(s.History.Commits[commit].Files)), 1)
			c.Signals[CommitCover] = max(c.Signals[CommitCover], min(covers[commit]/max(mass, 1), 1)*small)
		}
	}
}

// setCompanions lets the tests and docs that match best point at the code that changes with them.
func (s *search) setCompanions() {
	votes := make([]float32, len(s.files))
	for _, v := range s.voters {
		votes[v.place] = v.vote / (s.past.files[v.place].changes + 2)
	}
	for _, c := range s.candidates {
		for _, commit := range c.commits {
			files := s.History.Commits[commit].Files
			for _, file := range files {
				if place := s.past.places[file]; place >= 0 && votes[c.place] == 0 {
					c.Signals[Companion] += votes[place] * min(4/float32(len(files)), 1)
				}
			}
		}
	}
	s.relative(Companion)
}

// sharedCommits counts, for each of the history's paths, the commits that changed it and a candidate.
func (s *search) sharedCommits(c *Candidate) (shared map[int32]int, commits int) {
	shared = map[int32]int{}
	for _, commit := range c.commits {
		for _, file := range s.History.Commits[commit].Files {
			shared[file]++
		}
	}
	return shared, len(c.commits)
}

func log1p(x float32) float32 { return float32(math.Log1p(float64(max(x, 0)))) }
