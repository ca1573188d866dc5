package javascript

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"cairn/internal/source/lang/facts"
	. "cairn/internal/source/lang/walk"
)

// markupPatterns find what a component's markup holds.
type markupPatterns struct {
	// hidden is what holds no code. The group of locals holds names that the markup declares.
	hidden, locals, tags, vueCode *regexp.Regexp
}

var patterns = sync.OnceValue(func() markupPatterns {
	return markupPatterns{
		hidden: regexp.MustCompile(`(?s)<!--.*?-->|<style\b.*?</style|<script\b[^>]*json.*?</script`),
		locals: regexp.MustCompile(`v-for="([^"]*?) (?:in|of) |(?:v-slot|\s#)[\w:.-]*="([^"]*)"|` +
			`\{#each [^}]*? as (.*)|` +
			`\{(?::then|:catch|#await .* then|@const|#snippet) ([^=}]*)|\slet:(\w+)|(\([^()]*\)|\w+) *=>`),
		tags:    regexp.MustCompile(`<([A-Z]\w*|[a-z]\w*(?:-\w+)+)`),
		vueCode: regexp.MustCompile(`(?s)\{\{(.*?)\}\}|\s(?:[:@]|v-)[\w:.\[\]-]+="([^"]*)"`),
	}
})

// readMarkup records the components, names and imports in the markup around a script.
func readMarkup(c *Collector, script string) {
	markup := []byte(c.Text)
	for i := range markup {
		if script[i] != ' ' && script[i] != '\n' {
			markup[i] = ' '
		}
	}
	text := patterns().hidden.ReplaceAllStringFunc(string(markup), func(s string) string {
		return strings.Repeat(" ", len(s))
	})
	for _, tag := range patterns().tags.FindAllStringSubmatchIndex(text, -1) {
		c.Mark(c.SpellBare(pascalCase(text[tag[2]:tag[3]]), tag[2]), facts.Call, tag[2])
	}
	defer c.CloseScope(c.OpenScope())
	for _, declared := range patterns().locals.FindAllStringSubmatch(text, -1) {
		names, _, _ := strings.Cut(strings.Join(declared[1:], ""), "}<")
		for name := range strings.SplitSeq(Dotted(names), ".") {
			c.Bind(name, Unknown)
		}
	}
	if strings.EqualFold(path.Ext(c.File), ".vue") {
		// Without "setup", a template's names are members of the component's options.
		seesScript := strings.Contains(text, " setup")
		for _, code := range patterns().vueCode.FindAllStringSubmatchIndex(text, -1) {
			readExpression(c, Span{Start: max(code[2], code[4]), End: max(code[3], code[5])}, seesScript)
		}
		return
	}
	for at := strings.IndexByte(text, '{'); at >= 0 && at < len(text); at = EndAfter(text, at+1, "{") - 1 {
		end := BlockEnd(text, at)
		if end == 0 {
			break
		}
		readExpression(c, Span{Start: at + 1, End: end}, true)
		at = end
	}
}

func pascalCase(tag string) (name string) {
	for part := range strings.SplitSeq(tag, "-") {
		name += strings.ToUpper(part[:1]) + part[1:]
	}
	return name
}

// readExpression finds the access paths and calls in a piece of code, which is no whole expression to a parser.
func readExpression(c *Collector, code Span, seesScript bool) {
	text := c.Text[:code.End]
	current := Unknown
	for at := code.Start; at < len(text); at++ {
		if quote := text[at]; quote == '"' || quote == '\'' {
			at = EndAfter(text, at+1, string(quote)) - 1
			continue
		}
		rest := strings.TrimLeftFunc(text[at:], IsNamePart)
		name := text[at : len(text)-len(rest)]
		before := text[:at]
		switch {
		case name == "":
			if text[at] != '.' && text[at] != '?' {
				current = Unknown
			}
			continue
		case name == "import" && len(rest) > 2 && (rest[1] == '"' || rest[1] == '\''):
			file, _, _ := strings.Cut(rest[2:], rest[1:2])
			c.AddImport(facts.Import{Path: file, Kind: facts.Deferred}, Span{Start: at, End: at})
		case IsDigit(name[0]) || strings.HasPrefix(rest, ":") || EndsInAny(before, "{#", "{:", "{/", "{@"):
		case strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "..."):
			current = c.Spell(current, name, at)
		case seesScript:
			current = c.SpellBare(name, at)
		default:
			current = c.Spell(Unknown, name, at)
		}
		if strings.HasPrefix(rest, "(") && !c.IsLocal(name) {
			c.Refer(current, facts.Call, at)
		}
		at += len(name) - 1
	}
}
