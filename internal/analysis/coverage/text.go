package coverage

import (
	"fmt"
	"strconv"
	"strings"
)

// eachLine reads the lines that are not blank, and returns the number of the one that failed.
func eachLine(text []byte, read func(line string) error) (number int, err error) {
	all := string(text)
	if !strings.Contains(all, "\n") {
		all = strings.ReplaceAll(all, "\r", "\n")
	}
	for line := range strings.Lines(all) {
		number++
		line = strings.TrimSpace(line)
		if line != "" {
			if err := read(line); err != nil {
				return number, err
			}
		}
	}
	return number, nil
}

// readGo reads "file:line.column,line.column statements count". Joined profiles repeat the header.
func (r *Profile) readGo(text []byte) (int, error) {
	r.Format = "go"
	return eachLine(text, func(line string) error {
		if strings.HasPrefix(line, "mode:") {
			return nil
		}
		colon := strings.LastIndexByte(line, ':')
		fields := strings.FieldsFunc(line[colon+1:], func(c rune) bool {
			return c == '.' || c == ',' || c == ' ' || c == '\t'
		})
		var numbers []int
		for _, field := range fields {
			if n, err := strconv.Atoi(field); err == nil {
				numbers = append(numbers, n)
			}
		}
		if colon < 1 || len(fields) != 6 || len(numbers) != 6 {
			return fmt.Errorf("expected file:line.column,line.column statements count, and found %.60q", line)
		}
		if numbers[4] == 0 {
			return nil
		}
		return r.mark(line[:colon], numbers[0], numbers[2], numbers[5] > 0)
	})
}

// readLCOV needs only SF and DA records; tools add many others.
func (r *Profile) readLCOV(text []byte) (int, error) {
	file := ""
	number, err := eachLine(text, func(line string) error {
		switch key, value, _ := strings.Cut(line, ":"); strings.ToUpper(strings.TrimSpace(key)) {
		case "SF":
			r.Format = "lcov"
			file = value
		case "END_OF_RECORD":
			file = ""
		case "DA":
			at, rest, _ := strings.Cut(value, ",")
			hits, _, _ := strings.Cut(rest, ",")
			return r.markText(file, at, hits)
		}
		return nil
	})
	if err == nil && r.Format == "" {
		return 1, errUnknown
	}
	r.Unfinished = file
	return number, err
}

// markText records a line that is covered if any of the counts is above zero.
func (r *Profile) markText(file, at string, counts ...string) error {
	line, err := strconv.Atoi(strings.TrimSpace(at))
	if err != nil {
		return fmt.Errorf("the line number %.20q is not a whole number", at)
	}
	hit := false
	for _, count := range counts {
		n, err := strconv.ParseFloat(strings.TrimSpace(count), 64)
		if err != nil {
			return fmt.Errorf("the count of hits %.20q is not a number", count)
		}
		hit = hit || n > 0
	}
	return r.mark(file, line, line, hit)
}
