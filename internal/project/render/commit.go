package render

import (
	"regexp"
	"strings"
	"sync"

	"cairn/internal/base/secret"
)

// The most bytes that are shown of a commit's subject and of its body.
const (
	SubjectSize = 160
	BodySize    = 1200
)

// trailer matches the last lines of a message that name people and reviews, not the change.
var trailer = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(
		`(?im)^[ \t]*(?:[a-z-]+-(?:by|to|on|id|result|submit|trybot)|cc|git-svn-id|commit-queue):.*\n?|^-{5,}$`)
})

// CommitMessage makes a commit's message, which is other people's text, fit to show: it has no credentials, hidden
// characters or trailers, and its parts are bounded. The subject is one line. Print either inside Quoted.
func CommitMessage(message string) (subject, body string) {
	const longest = 64 << 10
	message, _ = secret.Redact(Visible(strings.ToValidUTF8(message[:min(len(message), longest)], "")))
	subject, body, _ = strings.Cut(strings.TrimSpace(message), "\n")
	body = strings.TrimSpace(trailer().ReplaceAllString(body, ""))
	return Shorten(strings.Join(strings.Fields(subject), " "), SubjectSize), Shorten(body, BodySize)
}

// Quoted puts other people's text on one line between quotation marks, which it cannot close itself.
func Quoted(text string) string {
	return `"` + strings.ReplaceAll(strings.Join(strings.Fields(text), " "), `"`, "'") + `"`
}
