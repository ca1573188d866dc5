package report

import (
	"fmt"
	"strings"
	"testing"
)

func TestLargeProjectIsCutToSizeAndSaysSo(t *testing.T) {
	data := &Data{}
	for i := range 4000 {
		file := File{Path: fmt.Sprintf("pkg/file%d.go", i), Lines: 10}
		for n := range 30 {
			file.Functions = append(file.Functions, Function{
				Name: fmt.Sprintf("Receiver.someLongMethodName%d", n), Cyclomatic: n,
			})
		}
		data.Files = append(data.Files, file)
	}
	page, err := Render(data)
	if text := string(page); err != nil || len(page) > MaxSize ||
		!strings.Contains(text, "leaves out the 44000 simplest functions") || !strings.Contains(text, "Name29") {
		t.Errorf("%d bytes, %v, warnings %q", len(page), err, data.Warnings)
	}
}
