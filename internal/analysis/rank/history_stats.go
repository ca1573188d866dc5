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

// historyStats is the history laid over today's files and the task's terms.
type historyStats struct {
	// fileIDs maps the history's paths to file IDs; it is -1 for a file that is gone.
	fileIDs []int32
	// sources counts each commit's source files, and likeness says how like the task it is, where 1 is the likest.
	sources, likeness []float32
	// files is by file ID.
	files []activity
	// hits, idf and records are by term; idf is its rarity among commit messages.
	hits    [][]commitHit
	idf     []float32
	records []record
	// tallies is by file ID, for the term that tallyCommits was last given; tallied lists those that are set.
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

func (s *search) readHistory() {
	p := &s.history
	commits := s.History.Commits
	p.fileIDs = make([]int32, len(s.History.Paths))
	p.sources = make([]float32, len(commits))
	p.files = make([]activity, len(s.files))
	p.tallies = make([]tally, len(s.files))
	for i, path := range s.History.Paths {
		p.fileIDs[i] = -1
		if fileID, ok := s.Index.Find(path); ok {
			p.fileIDs[i] = int32(fileID)
			p.files[fileID].isSource = roleOf(&s.files[fileID]) == sourceRole
		}
	}
	for age := range commits {
		p.note(&commits[age], age)
	}
	s.findInCommits()
}

func (p *historyStats) note(commit *history.Commit, age int) {
	for _, file := range commit.Files {
		p.sources[age] += flag(p.fileIDs[file] >= 0 && p.files[p.fileIDs[file]].isSource)
	}
	for _, file := range commit.Files {
		if p.fileIDs[file] < 0 {
			continue
		}
		a := &p.files[p.fileIDs[file]]
		share := 1 / max(p.sources[age], 1)
		a.changes++
		if a.changes == 1 {
			a.last = 1 - log1p(float32(age))/9
		}
		a.recent += recentCommits / float32(recentCommits+age) / float32(len(commit.Files))
		a.fixes += share * flag(commit.Fix)
		a.share += share * flag(a.isSource)
	}
}

func (s *search) findInCommits() {
	// The filter turns away nearly every term of every commit without a map look-up.
	var filter [1 << 13]bool
	termIDs := make(map[uint32]int, len(s.terms))
	for i := range s.terms {
		termIDs[s.terms[i].hash] = i
		filter[s.terms[i].hash%uint32(len(filter))] = true
	}
	p := &s.history
	p.hits = make([][]commitHit, len(s.terms))
	p.idf = make([]float32, len(s.terms))
	note := func(commit int, terms []uint32, share float32) {
		for _, hash := range terms {
			if !filter[hash%uint32(len(filter))] {
				continue
			}
			if term, ok := termIDs[hash]; ok {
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
	p := &s.history
	for _, fileID := range p.tallied {
		p.tallies[fileID] = tally{}
	}
	p.tallied = p.tallied[:0]
	for _, h := range p.hits[term] {
		files := s.History.Commits[h.commit].Files
		count := h.share * min(3/float32(len(files)), 1)
		share := h.share / max(p.sources[h.commit], 1)
		for _, file := range files {
			fileID := p.fileIDs[file]
			if fileID < 0 {
				continue
			}
			t := &p.tallies[fileID]
			if t.count == 0 {
				p.tallied = append(p.tallied, fileID)
			}
			t.count += count
			t.recent += count * recentWords / float32(recentWords+h.commit)
			t.share += share * flag(p.files[fileID].isSource)
		}
	}
}

// gain is the tallied term's worth in a file's commits, from 0 to 1; a file that changes often needs more.
func (p *historyStats) gain(fileID int) float32 {
	count := p.tallies[fileID].count
	return count / (count + 0.5 + p.files[fileID].changes/25)
}
