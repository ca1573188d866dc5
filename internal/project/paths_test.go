package project

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAPathGetsTheLetterCaseOfTheDisk(t *testing.T) {
	root := t.TempDir()
	if err := os.MkdirAll(filepath.Join(root, "src", "Cart"), 0o755); err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]string{"SRC/cart": "src/Cart", "Src/New.py": "src/New.py", ".": "."} {
		if got := spelledAsOnDisk(root, typed); got != want {
			t.Errorf("%s became %s, not %s", typed, got, want)
		}
	}
}
