package secret

import (
	"strings"
	"testing"
)

func TestRedactRemovesCredentials(t *testing.T) {
	filler := strings.Repeat("aB3d", 9) // Built here so that no scanner takes this file for a leak.
	for _, c := range [][3]string{
		{"id ", "AKIA" + strings.Repeat("Q7", 8), " in prod"},
		{"", "ghp_" + filler, ""},
		{"use ", "sk-ant-" + filler, "."},
		{"", "xoxb-" + filler, ""},
		{"", "eyJ" + filler + "." + filler + "." + filler, ""},
		{"postgres://app:", "p@ss", "@db/x"},
		{"Authorization: Bearer ", filler, ""},
		{"DB_PASSWORD=", "swordfish", " make"},
		{`{"api_key": "`, "plainwords", `"}`},
		{"the password is ", "hunter2", ""},
		{"deploy --token ", filler, " now"},
		{"curl -s -u me:", "pw", " x"},
		{"a\n", "-----BEGIN RSA PRIVATE" + " KEY-----\n" + filler + "\n-----END RSA PRIVATE KEY-----", "\nb"},
	} {
		got, kinds := Redact(c[0] + c[1] + c[2])
		if got != c[0]+Removed+c[2] || len(kinds) != 1 {
			t.Errorf("%q became %q, kinds %q", c, got, kinds)
		}
		if again, kinds := Redact(got); again != got || kinds != nil {
			t.Errorf("%q was redacted twice: %q", got, again)
		}
	}
}

func TestRedactKeepsProseAndCode(t *testing.T) {
	for _, text := range []string{
		"The token: refreshed hourly. Password: hashed with bcrypt.",
		"max_token=200000, PASSWORD=$DB_PASSWORD, token = getToken2(user)",
		"Use bearer authentication; see http://localhost:8080/a@b",
		"task-scheduler-with-a-long-name and sk-learn-compatible-estimators",
		"commit 0123456789abcdef0123456789abcdef01234567",
	} {
		if got, _ := Redact(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
