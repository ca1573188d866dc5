package rank

// Confidence says how far the first file can be trusted.
type Confidence string

// The levels of confidence.
const (
	// High means that the first file is right at least four times in five.
	High Confidence = "high"
	Low  Confidence = "low"
	// None means that the task names nothing that the project has.
	None Confidence = "none"
)

// SureScore is the first file's score from which confidence is high.
const SureScore = 0.7

func (s *search) confidence() Confidence {
	if len(s.candidates) == 0 {
		return None
	}
	return s.confidenceIn(s.candidates[0], s.candidates[0].score)
}

// A task with this many words is a report or a chat, and has many that no file does.
const manyWords = 10

func (s *search) confidenceIn(best *Candidate, score float64) Confidence {
	v := &best.Signals
	var asked, known, held int
	for i := range s.terms {
		if t := &s.terms[i]; !t.joined {
			asked++
			known += min(len(s.lists[i].hits), 1)
		}
	}
	named := v[Mention]+v[Frame]+v[Phrase]+s.firstPass[best.fileID].exact > 0
	hasSubject := false
	for _, i := range best.terms {
		if t := &s.terms[i]; !t.joined {
			held++
			hasSubject = hasSubject || !isErrand(t.word)
		}
	}
	for _, name := range best.defined {
		named = named || s.names[name].code
	}
	// A model only compares candidates, so one of them wins even when all are poor.
	aboutIt := v[Names]+v[Path] > 0
	isLong := asked >= manyWords
	mostlyUnknown := 2*known < asked && (!aboutIt || 4*known < asked && (!isLong || !hasSubject))
	mostlyKnown := 4*known >= 3*asked || isLong && 2*known >= asked
	holdsEnough := held >= 2 && (2*held >= asked || held >= 6)
	switch {
	case !named && (held == 0 || mostlyUnknown):
		return None
	case score >= SureScore && (named || aboutIt && hasSubject && mostlyKnown && holdsEnough):
		return High
	}
	return Low
}
