package document

import (
	"strings"
	"time"
)

// Timestamp spells a time as the documents do.
func Timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// Stamp spells a time for a file's name.
func Stamp(t time.Time) string { return strings.NewReplacer(":", "-", ".", "-").Replace(Timestamp(t)) }

// StampSize is the length of a Stamp.
const StampSize = len("2006-01-02T15-04-05-000Z")

// ParseStamp reads a Stamp.
func ParseStamp(stamp string) (time.Time, bool) {
	if len(stamp) != StampSize {
		return time.Time{}, false
	}
	t, err := time.Parse("2006-01-02T15-04-05.000Z", stamp[:19]+"."+stamp[20:])
	return t, err == nil
}

// ParseTime reads a date in the spellings that people and tools use, with or without a time, and
// ignores words after it. A time without a zone is UTC. Of two readings of 01/02/2024 it takes the
// month first, as the original tool wrote it; with dots the day is first.
func ParseTime(text string) (time.Time, bool) {
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return t, true
	}
	if t, err := time.Parse(time.DateOnly, text); err == nil {
		return t, true
	}
	parts := dateParts(text)
	for n := 1; n <= min(3, len(parts)); n++ {
		if day, ok := parseAny(strings.Join(parts[:n], " "), dateLayouts[n]); ok {
			return withClock(day, parts[n:]), true
		}
	}
	return time.Time{}, false
}

// dateLayouts is indexed by the number of words.
var dateLayouts = [...][]string{
	1: {"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "1/2/2006", "2/1/2006", "2.1.2006", "2-1-2006", "1-2-2006",
		"2-Jan-2006", "2-Jan-06", "1/2/06", "2/1/06", "2.1.06", "2006年1月2日"},
	3: {"January 2 2006", "Jan 2 2006", "2 January 2006", "2 Jan 2006", "2006 Jan 2"},
}

func withClock(day time.Time, parts []string) time.Time {
	layouts := []string{
		"15:04:05Z07:00", "15:04:05Z0700", "15:04:05 Z07:00", "15:04:05 Z0700", "15:04Z07:00", "3:04:05 PM", "3:04 PM",
		"15:04:05", "15:04",
	}
	for n := min(2, len(parts)); n > 0; n-- {
		if clock, ok := parseAny(strings.ToUpper(strings.Join(parts[:n], " ")), layouts); ok {
			return time.Date(day.Year(), day.Month(), day.Day(), clock.Hour(), clock.Minute(), clock.Second(),
				clock.Nanosecond(), clock.Location())
		}
	}
	return day
}

func parseAny(text string, layouts []string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// dateParts splits text into words, less the weekday, ordinal endings and punctuation.
func dateParts(text string) []string {
	if len(text) > 10 && text[10] == 'T' && text[4] == '-' {
		text = text[:10] + " " + text[11:]
	}
	var parts []string
	for _, word := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
		word = strings.Trim(word, "*_`'\"[]().")
		if _, weekday := parseAny(word, []string{"Monday", "Mon"}); weekday || word == "" || word == "at" ||
			word == "of" {
			continue
		}
		if digits := strings.TrimRight(word, "stndrh"); digits != "" && strings.Trim(digits, "0123456789") == "" {
			word = digits
		}
		if strings.EqualFold(word, "Sept") {
			word = "Sep"
		}
		parts = append(parts, word)
	}
	return parts
}
