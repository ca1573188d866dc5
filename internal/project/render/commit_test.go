package render

import (
	"strings"
	"testing"
)

func TestCommitMessageIsCleanAndBounded(t *testing.T) {
	subject, body := CommitMessage("Fix \x1b[31mlogin\u202e\r\n\r\nUse password=hunter2x\n\n" +
		"Fixes: #12\nSigned-off-by: A <a@example.com>\nChange-Id: I1\n")
	if subject != "Fix [31mlogin" || body != "Use password=[removed]\n\nFixes: #12" {
		t.Errorf("got %q and %q", subject, body)
	}
	subject, body = CommitMessage(strings.Repeat("é", 500) + "\n" + strings.Repeat("word ", 1e5))
	if len(subject) > SubjectSize+3 || len(body) > BodySize+3 {
		t.Errorf("got %d and %d bytes", len(subject), len(body))
	}
	if got := Quoted("say \"no\"\nnow"); got != `"say 'no' now"` {
		t.Errorf("got %s", got)
	}
}
