package mcp

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"testing"
)

const ping = `{"jsonrpc":"2.0","id":2,"method":"ping"}` + "\n"

func filter(input string) (passed, answered string) {
	var out strings.Builder
	read, _ := io.ReadAll(&stream{in: bufio.NewReader(strings.NewReader(input)), out: &out, ended: func() {}})
	return string(read), out.String()
}

func TestABadLineIsAnsweredAndTheNextIsRead(t *testing.T) {
	for line, want := range map[string]string{
		"not json":                     `"code":-32700`,
		`{"jsonrpc":"2.0","id":1`:      `"code":-32700`,
		"[]":                           `"code":-32600`,
		"[" + ping[:len(ping)-1] + "]": `"code":-32600`,
		`{"id":7,"method":"ping"}`:     `"id":7`,
		"42":                           `"id":null`,
		strings.Repeat("x", 2*maxLine): "16 MiB",
	} {
		if passed, answered := filter(line + "\r\n\n" + ping); passed != ping || !strings.Contains(answered, want) {
			t.Errorf("%.40s: passed on %.80q, answered %q", line, passed, answered)
		}
	}
}

func FuzzStream(f *testing.F) {
	f.Add(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-03-26"}}` + "\n[1]")
	f.Fuzz(func(t *testing.T, input string) {
		passed, answered := filter(input + "\n" + ping)
		for line := range strings.Lines(passed + answered) {
			if !json.Valid([]byte(line)) {
				t.Errorf("not JSON: %q", line)
			}
		}
		if !strings.HasSuffix(passed, ping) {
			t.Errorf("the next message was lost: %q", passed)
		}
	})
}
