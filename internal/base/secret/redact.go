package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Removed stands in the place of a credential.
const Removed = "[removed]"

// credential is one shape of secret. The pattern's first group is the part to remove; it runs only
// on text that holds one of the lower-case hints, since compiling it costs more than most commands.
type credential struct {
	kind    string
	hints   []string
	pattern func() *regexp.Regexp
	// plausible, when set, tells a secret from prose or code in the same position.
	plausible func(value string) bool
}

func shape(kind, hints, pattern string, plausible func(string) bool) credential {
	compile := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return credential{kind, strings.Fields(hints), compile, plausible}
}

const secretName = `(?:password|passwd|passphrase|secret|token|api[_-]?key|(?:access|secret|private|account)[_-]?key)`

const secretNameHints = "passw passphrase secret token key"

var credentials = sync.OnceValue(func() []credential {
	return []credential{
		shape("private key", "-----begin", `(?s)(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:.*?-----END [A-Z ]*-----|(?:\s+[A-Za-z0-9+/=]{16,})+))`, nil),
		shape("AWS access key", "akia asia", `\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`, nil),
		shape("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `\b((?:gh[pousr]|github_pat)_\w{20,})`, nil),
		shape("GitLab token", "glpat-", `\b(glpat-[\w-]{20,})`, nil),
		shape("Slack token", "xox hooks.slack", `\b(xox[a-z]-[\w-]{10,}|hooks\.slack\.com/services/[\w/]{20,})`, nil),
		shape("API key", "sk- k_live_ k_test_ aiza npm_ hf_ pypi-", `\b(sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|AIza[\w-]{35}|(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-[\w-]{50,})`, mixed),
		shape("JSON web token", "eyj", `\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})`, nil),
		shape("password in a URL", "://", `://[^\s/:@]*:([^\s/]+)@`, literal),
		shape("authorization header", "bearer authorization", `(?i)(?:\bbearer|authorization: *(?:basic|token)) +([\w.~+/=-]{12,})`, mixed),
		shape("password", "curl", `\bcurl\b.* (?:-u|--user)[ =]["']?[^\s:]+:([^\s"']+)`, literal),
		shape("password or token", secretNameHints, `(?i)`+secretName+`["']?[ \t]*[:=][ \t]*["']([^"'\n]{6,})["']`, literal),
		shape("password or token", secretNameHints, `(?i)(?:--password[ =]|(?:password|passwd|passphrase)=)([^\s"'&;,\x60]{4,})`, literal),
		shape("password or token", secretNameHints, `(?i)(?:`+secretName+`[ \t]*[:=][ \t]*|--`+secretName+` +|password is +)([^\s"'&;,\x60]{6,})`, random),
	}
})

// literal rejects what only refers to a secret: a variable, a call, a placeholder.
func literal(value string) bool {
	return !strings.ContainsAny(value[:1], "$<{[%*") && !strings.Contains(value, "(") &&
		!strings.Contains(value, "env.") && !strings.Contains(value, "environ")
}

// mixed accepts a value that no one would take for words: it has digits, or capitals in its middle.
func mixed(value string) bool {
	return strings.ContainsAny(value, "0123456789") || strings.ToLower(value[1:]) != value[1:]
}

// random accepts a literal with both letters and digits, or a long one of mixed case.
func random(value string) bool {
	letters := strings.ToLower(value) != strings.ToUpper(value)
	return literal(value) && letters && (strings.ContainsAny(value, "0123456789") || len(value) >= 32 && mixed(value))
}

// Redact replaces each credential in text with Removed, and names the kinds that it found.
func Redact(text string) (clean string, kinds []string) {
	lower := strings.ToLower(text)
	for _, c := range credentials() {
		if !slices.ContainsFunc(c.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			continue
		}
		redacted := c.remove(text)
		if redacted != text && !slices.Contains(kinds, c.kind) {
			kinds = append(kinds, c.kind)
		}
		text = redacted
	}
	return text, kinds
}

func (c credential) remove(text string) string {
	var out strings.Builder
	done := 0
	for _, match := range c.pattern().FindAllStringSubmatchIndex(text, -1) {
		start := match[2]
		end := match[3]
		if c.plausible == nil || c.plausible(text[start:end]) {
			out.WriteString(text[done:start])
			out.WriteString(Removed)
			done = end
		}
	}
	return out.String() + text[done:]
}
