package rank

import (
	"strings"
	"sync"
	"unicode"

	"cairn/internal/source/terms"
)

const tracebackHeader = "Traceback (most recent call last)"

// errorFirst gives a task that opens with a Python traceback a title: the error, which comes last.
func errorFirst(text string) string {
	before, trace, found := strings.Cut(text, tracebackHeader)
	if !found || len(strings.Fields(before)) > 1 {
		return text
	}
	title := ""
	for line := range strings.Lines(trace) {
		label, _, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if line[0] != ' ' && !strings.Contains(label, " ") && isErrorLabel(label) {
			title = strings.TrimSpace(line) + "\n"
		}
	}
	return title + text
}

// withoutNoise drops what an issue template and a pasted environment add to a report.
func withoutNoise(text string) string {
	var out strings.Builder
	for line := range strings.Lines(withoutComments(text)) {
		line = withoutLinks(line)
		trimmed := strings.TrimSpace(line)
		if trimmed == "" && out.Len() == 0 || isTemplateLine(trimmed) || out.Len() > 0 && isVersionLine(trimmed) {
			continue
		}
		out.WriteString(line)
	}
	if out.Len() == 0 {
		return text
	}
	return out.String()
}

func withoutComments(text string) string {
	var out strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "<!--")
		_, after, closed := strings.Cut(rest, "-->")
		if !opened || !closed {
			return out.String() + text
		}
		out.WriteString(before)
		text = after
	}
}

// withoutLinks keeps only the last part of a link, which often names its subject.
func withoutLinks(line string) string {
	if !strings.Contains(line, "://") {
		return line
	}
	fields := strings.Fields(line)
	for i, field := range fields {
		if _, link, ok := strings.Cut(field, "://"); ok && strings.Contains(field, "http") {
			fields[i] = ""
			if cut := strings.LastIndexAny(strings.TrimRight(link, "/"), "/#"); cut >= 0 {
				fields[i] = link[cut+1:]
			}
		}
	}
	return strings.Join(fields, " ") + "\n"
}

// isTemplateLine is true of a traceback's header, of a checklist item, and of a short line made only of a template's
// words.
func isTemplateLine(line string) bool {
	lower := strings.ToLower(line)
	if strings.HasPrefix(line, tracebackHeader) || strings.HasPrefix(lower, "- [x] i ") ||
		strings.HasPrefix(lower, "- [ ] i ") {
		return true
	}
	count := 0
	for word := range terms.All(line) {
		word = strings.ToLower(strings.Trim(word, "_"))
		count++
		if count > 8 || !templateWords()[word] && !terms.Stop(terms.Stem(word)) {
			return false
		}
	}
	return count > 0
}

// isVersionLine is true of lines such as "numpy: 1.24.2" and "Python version 3.11".
func isVersionLine(line string) bool {
	fields := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t:=*@|`", r) })
	if len(fields) < 2 || len(fields) > 5 || strings.ContainsAny(line, "([") && !strings.Contains(line, "ersion") {
		return false
	}
	for _, field := range fields[1:] {
		field = strings.TrimPrefix(field, "v")
		if field != "" && unicode.IsDigit(rune(field[0])) && strings.Contains(field, ".") {
			return true
		}
	}
	return len(fields) == 2 && fields[1] == "None" && strings.Contains(line, ":")
}

func wordSet(list string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
}

var templateWords = wordSet(
	`actual additional alternative alternatives any behavior behaviour bug checklist code considered context
	current describe description details else environment expect expected extensions feature happen happened i info
	information issue
	minimal observed operating os outcome output platform problem project proposed related report reproduce reproducible
	reproduction
	request response result results sample screenshots see solution steps summary system version versions like d`,
)

var chatter = wordSet(
	`ok okay yes yeah yep nope sure hi hello hey cheers great good nice cool fine perfect awesome looks sounds lgtm
	ahead go lets again now well sorry anyway maybe actually basically btw hmm oh morning everyone folks appreciate
	wondering going
	proceed continue carry keep job done thing things something anything want like know let`,
)

// isChatter is true of words that people say to an agent, and seldom of code.
func isChatter(word string) bool { return chatter()[word] }

var errands = wordSet(
	`add all any apply branch build change changes check clean code commit commits diff docs error errors fail failing
	file files first fix format last lint linter make merge more next once open pass pr push rebase rerun retry revert
	review run start step
	stop suite test tests try undo update up write`,
)

// isErrand is true of words that ask an agent for routine work. They may find files, but name no subject.
func isErrand(word string) bool { return errands()[strings.ToLower(word)] }
