package lang

import (
	"bytes"
	"path"
	"strings"
)

// scriptExtension gives a file without an extension the one that its "#!" line stands for, or "".
func scriptExtension(file string, text []byte) string {
	if !bytes.HasPrefix(text, []byte("#!")) || path.Ext(file) != "" {
		return ""
	}
	const longestLine = 256
	line, _, _ := bytes.Cut(text[2:min(len(text), longestLine)], []byte("\n"))
	for word := range strings.FieldsSeq(string(line)) {
		switch program := strings.TrimRight(path.Base(word), "0123456789."); program {
		case "python", "pypy", "uv":
			return ".py"
		case "node", "nodejs":
			return ".js"
		case "deno", "bun", "tsx", "ts-node":
			return ".ts"
		case "ruby", "jruby":
			return ".rb"
		case "php":
			return ".php"
		default:
			// Only env, with its options and variables, stands before the interpreter.
			if program != "env" && word[0] != '-' && !strings.Contains(word, "=") {
				return ""
			}
		}
	}
	return ""
}
