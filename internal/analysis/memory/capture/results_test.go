package capture

import (
	"os"
	"testing"
)

func TestRunsOfTestsAreRecognised(t *testing.T) {
	for run, want := range map[Run]string{
		{"cd api && python3 -m pytest -x 2>&1 | tail", "2 failed, 9 passed in 1s", Passed}: "" +
			"failed (2 failed, 9 passed): python3 -m pytest -x",
		{"go test ./... -run 'A|B'", "ok  \tx\n", ""}: "" +
			"passed: go test ./... -run 'A|B'",
		{"CI=1 npm run test:unit", "Tests: \x1b[32m4 passed\x1b[0m", ""}: "" +
			"passed (4 passed): CI=1 npm run test:unit",
		{"cargo test", "test result: ok. 3 passed; 0 failed", ""}: "" +
			"passed (3 passed, 0 failed): cargo test",
		{"./gradlew :app:test", "", Failed}: "" +
			"failed: ./gradlew :app:test",
		{"python tests/runtests.py basic", "Ran 5 tests\n\nOK\n", ""}: "" +
			"passed: python tests/runtests.py basic",
		{"npx vitest | head", "", Passed}:                   "ran: npx vitest",
		{`git commit -m "fix; go test passes"`, "", Passed}: "",
		{"cat > run.sh <<E\npytest\nE", "", Passed}:         "",
		{"pip install pytest", "", Passed}:                  "",
		{"npm install test-utils", "", Passed}:              "",
	} {
		if got, ok := run.Test(); ok != (want != "") || ok && got.String() != want {
			t.Errorf("%q gave %q, want %q", run.Command, got, want)
		}
	}
}

func TestAuditScores(t *testing.T) {
	const report = "Composite reality score: 82/100\nLint score: 40/100"
	if got := (Run{Command: "npm run reality-audit", Output: report}).AuditScore(); got != "82/100" {
		t.Errorf("an audit gave %q", got)
	}
	if got := (Run{Command: "cat old-audit.md", Output: report}).AuditScore() +
		StoryScore("## Goal\n"+report); got != "" {
		t.Errorf("a text that only mentions a score gave %q", got)
	}
}

func TestRunnersAreRecognisedWithTheirOptions(t *testing.T) {
	for _, command := range []string{
		"uv run --frozen pytest", "uv run --with httpx pytest -x", "npm -w web test", "npm t", "npx --no vitest run",
		"cargo +nightly test", "go -C sub test ./...", "pnpm -F api run test", "yarn workspace web test",
	} {
		if got, _ := (Run{Command: command, Result: Passed}).Test(); got.String() != "passed: "+command {
			t.Errorf("%s gave %q", command, got)
		}
	}
}

func TestAnUnfinishedRunHasNoResult(t *testing.T) {
	for _, run := range []Run{{"go test ./...", "ok  \tfirst\n", Unknown}, {"npm test > log 2>&1 &", "", Passed}} {
		if got, ok := run.Test(); !ok || got.Result != Unknown {
			t.Errorf("%s gave %q", run.Command, got)
		}
	}
}

func TestCargoTargetsAreAddedUp(t *testing.T) {
	output, _ := os.ReadFile("testdata/cargo-test.txt")
	if got, _ := (Run{"cargo test", string(output), Passed}).Test(); got.Counts != "2 passed, 0 failed" {
		t.Errorf("got %q", got)
	}
}
