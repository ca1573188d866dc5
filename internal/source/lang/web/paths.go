package web

import (
	"cmp"
	"strings"

	"cairn/internal/base/secret"
	"cairn/internal/source/lang/facts"
	"cairn/internal/source/lang/walk"
)

// emptyHole stands for a value that has no name.
const emptyHole = facts.HoleStart + facts.HoleEnd

// path reads a run as a string, with holes for its values. It reports whether any of it is written out.
func (r *reader) path(s span) (path string, written bool) {
	const maxParts = 16
	parts := r.split(s, cmp.Or(r.style.Join, "+"))
	if len(parts) > maxParts {
		return "", false
	}
	for _, part := range parts {
		text, ok := r.pathPart(part)
		path += text
		written = written || ok
	}
	return path, written
}

func (r *reader) pathPart(s span) (string, bool) {
	first := r.tokens[s.from]
	if s.isEmpty() {
		return "", false
	} else if first.isString {
		return r.template(first), true
	}
	if local, ok := r.strings[first.text]; ok && s.to == s.from+1 {
		return local, true
	}
	// "fmt.Sprintf(...)", "String.format(...)", "format!(...)"
	for at := s.from; at < min(s.from+4, s.to); at++ {
		if name := r.tokens[at].text; strings.EqualFold(name, "format") || strings.EqualFold(name, "sprintf") {
			return r.formatted(span{at + 1, s.to})
		}
	}
	if end := r.namesEnd(s.from); end == s.to {
		return r.hole(r.tokens[end-1].text, r.tokens[end-1].line), false
	}
	return emptyHole, false
}

// namesEnd returns the end of "a.b.c".
func (r *reader) namesEnd(at int) int {
	for r.tokens[at].isName() {
		if !r.joinsNames(at + 1) {
			return at + 1
		}
		at += 2
	}
	return at
}

func (r *reader) hole(name string, line int) string {
	return facts.HoleStart + string(r.spelled(name, line)) + facts.HoleEnd
}

// formatted reads the brackets after a function that fills in "%s" and its like.
func (r *reader) formatted(s span) (string, bool) {
	for !s.isEmpty() && r.tokens[s.from].text != "(" {
		s.from++
	}
	args := r.split(span{s.from + 1, s.to - 1}, ",")
	if len(args) == 0 || !r.tokens[args[0].from].isString {
		return emptyHole, false
	}
	parts := strings.Split(strings.ReplaceAll(r.template(r.tokens[args[0].from]), "{}", "%s"), "%")
	for i := 1; i < len(parts); i++ {
		value := emptyHole
		if i < len(args) && args[i].to == r.namesEnd(args[i].from) {
			value, _ = r.pathPart(args[i])
		}
		parts[i] = value + parts[i][min(1, len(parts[i])):]
	}
	return strings.Join(parts, ""), true
}

// template turns a string's interpolations into holes.
func (r *reader) template(t token) string {
	prefix, rest := walk.SplitString(t.text)
	opener := r.style.Interpolation
	if strings.ContainsAny(prefix, "fF$") {
		opener = "{"
	}
	var path strings.Builder
	for opener != "" {
		before, after, found := strings.Cut(rest, opener)
		code, after, closed := strings.Cut(after, "}")
		if !found || !closed {
			break
		}
		path.WriteString(before + r.interpolated(code, t.line))
		rest = after
	}
	return path.String() + rest
}

func (r *reader) interpolated(code string, line int) string {
	if local, ok := r.strings[code]; ok {
		return local
	}
	if code == "" || walk.Dotted(code) != code {
		return emptyHole
	}
	// Not every parser reads the code in a string.
	if name := walk.LastName(code); r.spelled(name, line) != "" || !walk.IsUpperCase(name) {
		return r.hole(name, line)
	}
	return facts.HoleStart + code + facts.HoleEnd
}

// looksLikePath reports whether a string starts like the path of a URL, perhaps after a host or a value.
func looksLikePath(path string) bool {
	for strings.HasPrefix(path, facts.HoleStart) {
		_, path, _ = strings.Cut(path, facts.HoleEnd)
	}
	return strings.HasPrefix(path, "/") || strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://")
}

// ofURL cuts the host and the query off a URL. It reports false for a host that is plainly not the project's.
func ofURL(url string) (path string, ok bool) {
	path, _, _ = strings.Cut(url, "?")
	path, _, _ = strings.Cut(path, "#")
	scheme, rest, absolute := strings.Cut(path, "://")
	if !absolute || !strings.HasPrefix(scheme, "http") {
		return path, true
	}
	host, path, _ := strings.Cut(rest, "/")
	name, _, _ := strings.Cut(host, ":")
	if strings.Contains(name, facts.HoleStart) {
		return emptyHole + "/" + path, true
	}
	// A service on the same network has no dot in its name.
	return "/" + path, !strings.Contains(name, ".") || name == "127.0.0.1" || name == "0.0.0.0" || name == "example.com"
}

// storable makes a hole of each word that looks like a key. It reports false for a string that is no path.
func storable(path string) (string, bool) {
	const longest = 300
	if len(path) > longest || strings.ContainsAny(path, " \t\r\n") {
		return "", false
	}
	for word := range strings.FieldsFuncSeq(path, func(r rune) bool { return !walk.IsNamePart(r) }) {
		if secret.Shaped(word) {
			path = strings.ReplaceAll(path, word, emptyHole)
		}
	}
	return path, true
}
