package hook

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
)

func TestWorkThatPanicsOrHangsIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stuck := make(chan error)
		defer close(stuck)
		for want, work := range map[string]func(context.Context) (any, error){
			"the hook failed: bug": func(context.Context) (any, error) { panic("bug") },
			"gave up":              func(context.Context) (any, error) { return "late", <-stuck },
		} {
			if reply, err := within(t.Context(), work); reply != nil || err == nil ||
				!strings.Contains(err.Error(), want) {
				t.Errorf("got %v, %v; want %s", reply, err, want)
			}
		}
	})
}

func FuzzEvent(f *testing.F) {
	f.Add("\uFEFF" +
		`{"hook_event_name":"PostToolUse","tool_name":"Bash",` +
		`"tool_input":{"command":["sh","go test"]},"tool_response":"{\"exit_code\":1}"}`)
	f.Add(`{"hookEventName":"PreToolUse","tool_name":"apply_patch","tool_input":"*** Begin Patch\n*** Add File: a"}`)
	f.Add("null")
	f.Fuzz(func(t *testing.T, text string) {
		p, _ := read(strings.NewReader(text))
		if run, ok := p.event().Run.Test(); ok && strings.ContainsAny(run.String(), "\n\x1b") {
			t.Errorf("not one plain line: %q", run)
		}
	})
}
