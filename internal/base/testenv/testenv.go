// Package testenv holds what the tests of several packages need from their environment.
package testenv

import (
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// ToolsRequired reports whether a missing tool is a failure. .ci/run asks for that, since it installs them all.
func ToolsRequired() bool { return os.Getenv("CAIRN_REQUIRE_TOOLS") != "" }

// Missing skips a test that lacks a tool, or fails it in CI.
func Missing(t testing.TB, why string) {
	t.Helper()
	if ToolsRequired() {
		t.Fatal(why)
	}
	t.Skip(why)
}

// Program returns the path of a program that the test cannot do without.
func Program(t testing.TB, name string) string {
	t.Helper()
	found, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "needs "+name+" on PATH")
	}
	return found
}

// Property gives rapid the seed 1, and settings such as "checks=12". Its own flags and variables win.
func Property(settings ...string) {
	for _, setting := range append(settings, "seed=1", "nofailfile=true") {
		name, value, _ := strings.Cut(setting, "=")
		option := flag.Lookup("rapid." + name)
		if os.Getenv("RAPID_"+strings.ToUpper(name)) == "" && option.Value.String() == option.DefValue {
			_ = option.Value.Set(value)
		}
	}
}
