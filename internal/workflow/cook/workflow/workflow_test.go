package workflow

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"cairn/internal/base/testenv"
)

func describe(w *Workflow) string {
	var steps []string
	for _, s := range w.All() {
		steps = append(steps, fmt.Sprintf("%s|%s|%v|%d|%v", s.Prompt, s.Shell, s.MustChange, s.Retries, s.Timeout))
	}
	return strings.Join(steps, "; ")
}

func TestForms(t *testing.T) {
	for text, want := range map[string]string{
		"steps:\n- name: Tidy up\n  command: /prodigy-lint":                   "/prodigy-lint||false|0|30m0s",
		"\ufeffSteps:\r\n  - Shell:  make  \r\n    Commit-Required: true\r\n": "|make|true|0|30m0s",
		"workflow:\n  commands:\n  - mmm-lint\n  - Fix the build": "" +
			"/mmm-lint||true|0|30m0s; Fix the build||true|0|30m0s",
		"- claude: /a-b\n  timeout: 2m": "/a-b||true|0|2m0s",
		"commands:\n- name: my-step\n  args: [$ARG]\n  options: {focus: speed}\n" +
			"  metadata: {retries: 2, timeout: 90, commit_required: false}": "" +
			"/my-step $ARG --focus=speed||false|2|1m30s",
		"commands:\n- shell: make test\n  on_failure: {claude: /fix, max_attempts: 3}": "" +
			"|make test|true|2|30m0s; /fix||false|0|30m0s",
	} {
		if w, err := Parse("w.yml", []byte(text)); err != nil || describe(w) != want {
			t.Errorf("%q: %v, want %q", text, err, want)
			if err == nil {
				t.Log(describe(w))
			}
		}
	}
}

func TestErrorsHaveTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"steps:\n- &a {shell: a, on_failure: *a}": "w.yml: anchor 'a' value contains itself",
		"name: x": "w.yml:1: the workflow has no steps",
		"steps:\n- shell: a\n- name: Only a name":   "w.yml:3: the step runs nothing",
		"steps:\n- shell: a\n  claude: b":           "w.yml:2: the step has more than one",
		"steps:\n- shell: a\n  timeout: soon":       `w.yml:2: timeout is "soon"`,
		"steps:\n- shell: a\n  retries: many":       "w.yml:3: expected a number",
		"steps:\n- shell: a\n- shell: b ${no.spec}": "w.yml:3: no earlier step gives ${no.spec}",
		"steps:\n- shell: [":                        "w.yml:2: ",
	} {
		if _, err := Parse("w.yml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

func TestProdigysPlaybookFormLoads(t *testing.T) {
	data := []byte(`commands:
  - claude: "/mmm-code-review"
    id: plan
    commit_required: false  # It only writes a plan.
    outputs:
      spec:
        file_pattern: "*-improvements.md"
  - claude: "/mmm-implement-spec ${plan.spec}"
  - claude: "/mmm-lint"
`)
	w, err := Parse("sample", data)
	if err != nil || len(w.Steps) != 3 || w.Steps[0].MustChange || !w.Steps[1].MustChange ||
		w.Steps[0].Outputs["spec"] != "*-improvements.md" {
		t.Errorf("%+v, %v", w, err)
	}
}

func TestValuesStayData(t *testing.T) {
	testenv.Program(t, "sh")
	const value = "a  b'\"; $(echo no) `echo no` $ARG \\ *"
	for line, want := range map[string]string{
		`printf %s $ARG`: value, `printf %s "<${ARG}>"`: "<" + value + ">", `printf %s '<${a.b}>'`: "<" + value + ">",
		`printf %s \$ARG$ARGS`:   "$ARG",
		"# it's\nprintf %s $ARG": value, "cat <<END\nit's $ARG\nEND\nprintf %s $ARG": "it's " + value + "\n" + value,
		`printf %s "$(printf %s $ARG)" "$(printf %s "$ARG") ($ARG)"`:            value + value + " (" + value + ")",
		"cat <<'END'\n$ARG\nEND":                                                "$ARG\n",
		`printf %s $(( ($INDEX + 1) << 1 )) "$(($INDEX))"` + "\nprintf %s $ARG": "62" + value,
		`(: $(($ARG))) 2>/dev/null || printf refused`:                           "refused",
	} {
		script, env := Variables{"ARG": value, "a.b": value, "INDEX": "2"}.Bind(line)
		cmd := exec.Command("sh", "-c", script)
		cmd.Env = append(os.Environ(), env...)
		if out, err := cmd.Output(); err != nil || string(out) != want {
			t.Errorf("%q printed %q, %v", line, out, err)
		}
	}
}

func FuzzParseAndBind(f *testing.F) {
	f.Add(Builtin + "  - shell: echo '${a.b}' <<E\n")
	f.Fuzz(func(t *testing.T, text string) {
		if w, err := Parse("w.yml", []byte(text)); err == nil && len(w.Steps) == 0 {
			t.Error("a workflow without steps")
		}
		const value = "\x01value"
		if script, _ := (Variables{"ARG": value}).Bind(text); strings.Contains(script, value) &&
			!strings.Contains(text, value) {
			t.Errorf("a value is in the script %q", script)
		}
	})
}
