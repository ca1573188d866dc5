package origin

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"cairn/internal/base/git"
	"cairn/internal/base/parallel"
	"cairn/internal/source/history"
)

// Commit is one commit that wrote some of the lines.
type Commit struct {
	ID   string
	Time time.Time
	// Message is as its author wrote it.
	Message string
	// Lines counts those that stand as it left them, formatting and moves aside. It is 0 for an earlier version.
	Lines int

	files int
	// touched counts the lines that a plain blame gives it.
	touched int
	weight  float64
	// cosmetic is set if it changed only the layout or the place of the lines, or the project says that it did.
	cosmetic bool
}

var (
	mechanicalSubject = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:\S+: )*(?:style|(?:re-?)?format\w*|renam\w+|moved?|split|` +
			`reorgani[sz]\w+|clean ?up|tidy)\b|\b(?:gofmt|gofumpt|goimports|rustfmt|clang-format|prettier|` +
			`run black|typos?|whitespace|indentation|spelling|lint(?:er|ing)? (?:errors|warnings|issues|fixes))\b`)
	})
	fixSubject = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:fix\w*|bug|revert|vulnerab\w+|security|CVE|workaround|prevent|avoid)\b`)
	})
)

func (c *Commit) subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return subject
}

// mechanical reports whether a commit likely touched the lines for no reason of their own.
func (c *Commit) mechanical() bool {
	return c.cosmetic || c.files > history.BulkSize || mechanicalSubject().MatchString(c.subject())
}

// describe reads the commits that are not known yet.
func (t *tracer) describe(ctx context.Context, hunks []hunk) error {
	var ids, versions []string
	var edited []*Commit
	shares := map[string]int{}
	for _, h := range hunks {
		shares[h.commit] += h.size()
	}
	hunks = slices.Clone(hunks)
	slices.SortStableFunc(hunks, func(a, b hunk) int { return shares[b.commit] - shares[a.commit] })
	for _, h := range hunks {
		if t.commits[h.commit] != nil {
			continue
		}
		c := &Commit{ID: h.commit, cosmetic: t.ignored[h.commit]}
		t.commits[h.commit] = c
		ids = append(ids, h.commit)
		if h.previous != "" && len(edited) < maxCompared {
			edited = append(edited, c)
			versions = append(versions, h.previous, h.commit+":"+h.file)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	var reading parallel.Group
	reading.Go(func() error {
		texts, _ := git.Blobs(ctx, t.top, versions) // A commit that cannot be compared counts as a real change.
		for i := 0; i+1 < len(texts); i += 2 {
			if texts[i] != nil && sameButForLayout(texts[i], texts[i+1]) {
				edited[i/2].cosmetic = true
			}
		}
		return nil
	})
	read := func(ids []string, options ...string) error {
		input := []byte(strings.Join(ids, "\n") + "\n")
		return t.readMessages(ctx, input, append(options, "--stdin", "--no-walk=unsorted")...)
	}
	err := read(ids[:min(len(ids), maxCounted)], "--name-only")
	if err == nil && len(ids) > maxCounted {
		err = read(ids[maxCounted:])
	}
	return errors.Join(err, reading.Wait())
}

// Of one blame's commits, those with the most lines have their versions of the file compared, and their files counted.
const (
	maxCompared = 6
	maxCounted  = 20
)

// sameButForLayout ignores what formatters change: spaces, quotation marks, trailing commas and semicolons.
func sameButForLayout(before, after []byte) bool {
	squeeze := func(text []byte) []byte {
		return bytes.Map(func(r rune) rune {
			if unicode.IsSpace(r) || r == ',' || r == ';' || r == '"' || r == '\'' {
				return -1
			}
			return r
		}, text)
	}
	return bytes.Equal(squeeze(before), squeeze(after))
}

// readMessages runs git log, and fills in the commits that it lists.
func (t *tracer) readMessages(ctx context.Context, input []byte, options ...string) error {
	args := []string{
		"--literal-pathspecs", "log", "-z", "--no-renames", "--no-notes", "--no-color", "--encoding=UTF-8", "--root",
		"--format=%x01%H %at %B",
	}
	out, err := t.git(ctx, input, append(args, options...)...)
	var c *Commit
	for _, field := range git.Fields(out) {
		header, isHeader := strings.CutPrefix(strings.TrimPrefix(field, "\n"), "\x01")
		if parts := strings.SplitN(header, " ", 3); isHeader && len(parts) == 3 {
			if t.commits[parts[0]] == nil {
				t.commits[parts[0]] = &Commit{ID: parts[0]}
			}
			c = t.commits[parts[0]]
			seconds, _ := strconv.ParseInt(parts[1], 10, 64)
			c.Time = time.Unix(seconds, 0).UTC()
			c.Message = strings.TrimSpace(parts[2])
		} else if c != nil {
			c.files++
		}
	}
	return err
}
