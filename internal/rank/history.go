package rank

import (
	"cmp"
	"math"
	"slices"
)

const (
	// similarCommits is how many of the best-matching commits vote for their files.
	similarCommits = 20
	// usualSubject is the number of terms in a commit's subject; bodyShare is the weight of its body's.
	usualSubject = 6
	bodyShare    = 0.4
	// recentCommits is the age, in commits, at which a change counts half as recent.
	recentCommits = 150
)

// commitHit is one of the task's terms in one commit.
type commitHit struct {
	commit, term int32
	share        float32
}

// past is how the task matches the history.
type past struct {
	hits []commitHit
	// idf is each term's rarity among commit messages.
	idf []float32
}

// matchHistory lets the commits whose messages are most like the task vote for their files.
func (s *search) matchHistory() past {
	found, commits := s.findInCommits(), s.History.Commits
	scores := make([]float32, len(commits))
	var matching []int32
	for _, h := range found.hits {
		if scores[h.commit] == 0 {
			matching = append(matching, h.commit)
		}
		scores[h.commit] += s.terms[h.term].weight() * found.idf[h.term] * h.share * saturate(1, int32(len(commits[h.commit].Subject)), usualSubject)
	}
	slices.SortFunc(matching, func(a, b int32) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), int(a-b)) })
	var scale scaler
	var voted []int
	for _, commit := range matching[:min(len(matching), similarCommits)] {
		var places []int
		var sources float32
		for _, file := range commits[commit].Files {
			if place, ok := s.Index.Find(s.History.Paths[file]); ok {
				places, sources = append(places, place), sources+flag(roleOf(&s.files[place]) == sourceRole)
			}
		}
		for _, place := range places {
			s.rough[place].commits += scores[commit] * scores[commit] / max(sources, float32(len(places))/3, 1)
			scale.see(&s.files[place], s.rough[place].commits)
		}
		voted = append(voted, places...)
	}
	slices.Sort(voted)
	for _, place := range slices.Compact(voted) {
		s.rough[place].commits = scale.apply(s.rough[place].commits)
	}
	return found
}

func (s *search) findInCommits() past {
	// The filter turns away nearly every term of every commit without a map look-up.
	var filter [1 << 13]bool
	places := make(map[uint32]int32, len(s.terms))
	for i := range s.terms {
		places[s.terms[i].hash], filter[s.terms[i].hash%uint32(len(filter))] = int32(i), true
	}
	found := past{idf: make([]float32, len(s.terms))}
	note := func(commit int, terms []uint32, share float32) {
		for _, hash := range terms {
			if !filter[hash%uint32(len(filter))] {
				continue
			}
			if term, ok := places[hash]; ok {
				found.hits = append(found.hits, commitHit{int32(commit), term, share})
				found.idf[term]++
			}
		}
	}
	for i := range s.History.Commits {
		if commit := &s.History.Commits[i]; len(commit.Files) > 0 {
			note(i, commit.Subject, 1)
			note(i, commit.Body, bodyShare)
		}
	}
	for i, having := range found.idf {
		found.idf[i] = rarity(having, float32(len(s.History.Commits)))
	}
	return found
}

// setHistory gives each candidate what its own commits say.
func (s *search) setHistory(found past) {
	byPath, owners := s.byPath(), make([]*Candidate, len(s.History.Paths))
	s.owners = owners
	for i, path := range s.History.Paths {
		owners[i] = byPath[path]
	}
	for age := range s.History.Commits {
		commit := &s.History.Commits[age]
		for _, file := range commit.Files {
			if c := owners[file]; c != nil {
				c.Signals[Changes]++
				c.Signals[LastChange] = max(c.Signals[LastChange], 1-log1p(float32(age))/9)
				c.commits = append(c.commits, int32(age))
				c.Signals[RecentChanges] += recentCommits / float32(recentCommits+age) / float32(len(commit.Files))
			}
		}
	}
	s.setCommitWords(found, owners)
	s.setCompanions(owners)
	for _, c := range s.candidates {
		v := &c.Signals
		v[SimilarCommits], v[HasHistory] = s.rough[c.place].commits, log1p(float32(len(s.History.Commits)-1))/8
		v[Changes], v[RecentChanges] = log1p(v[Changes]), log1p(v[RecentChanges])
	}
	s.relative(Changes, RecentChanges, CommitWords)
}

// setCommitWords scores all the messages of a file's commits as one more field of the file. It
// learns the words that people use for it, which its code may never spell.
func (s *search) setCommitWords(found past, owners []*Candidate) {
	for _, c := range s.candidates {
		c.commitCounts = make([]float32, len(s.terms))
	}
	covers := make([]float32, len(s.History.Commits))
	var mass float32
	for i := range s.terms {
		mass += flag(s.terms[i].title && !s.terms[i].joined) * found.idf[i]
	}
	for _, h := range found.hits {
		covers[h.commit] += flag(s.terms[h.term].title) * found.idf[h.term] * h.share / max(mass, 1)
		files := s.History.Commits[h.commit].Files
		for _, file := range files {
			if c := owners[file]; c != nil {
				c.commitCounts[h.term] += h.share * min(3/float32(len(files)), 1)
			}
		}
	}
	for _, c := range s.candidates {
		for _, commit := range c.commits {
			c.Signals[CommitCover] = max(c.Signals[CommitCover], min(covers[commit], 1)*min(4/float32(len(s.History.Commits[commit].Files)), 1))
		}
		for term, count := range c.commitCounts {
			c.Signals[CommitWords] += s.terms[term].weight() * found.idf[term] * count / (count + 0.5 + c.Signals[Changes]/25)
		}
	}
}

// setCompanions lets the tests and docs that match best point at the code that changes with them.
func (s *search) setCompanions(owners []*Candidate) {
	votes := map[string]float32{}
	for _, v := range s.voters {
		votes[v.file.Path] = v.vote
	}
	voters, totals := make([]float32, len(owners)), make([]float32, len(owners))
	for i, path := range s.History.Paths {
		voters[i] = votes[path]
	}
	for i := range s.History.Commits {
		for _, file := range s.History.Commits[i].Files {
			totals[file]++
		}
	}
	for i := range s.History.Commits {
		files := s.History.Commits[i].Files
		var vote float32
		for _, file := range files {
			vote += voters[file] / (totals[file] + 2)
		}
		for _, file := range files {
			if c := owners[file]; vote > 0 && c != nil && voters[file] == 0 {
				c.Signals[Companion] += vote * min(4/float32(len(files)), 1)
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
