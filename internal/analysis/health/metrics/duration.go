package metrics

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"
)

// Duration is in seconds. It is written as "15.2ms", and also read as a number or as secs and nanos.
type Duration float64

func (d Duration) String() string {
	value := float64(d)
	unit := "s"
	for _, smaller := range [...]string{"ms", "µs", "ns"} {
		if value > 0 && value < 1 {
			value *= 1000
			unit = smaller
		}
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", value), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64) + unit
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalJSON takes all three forms.
func (d *Duration) UnmarshalJSON(data []byte) error {
	var text string
	var parts struct{ Secs, Nanos float64 }
	switch {
	case json.Unmarshal(data, (*float64)(d)) == nil:
	case json.Unmarshal(data, &parts) == nil:
		*d = Duration(parts.Secs + parts.Nanos/1e9)
	default:
		_ = json.Unmarshal(data, &text) // What is no text fails below.
		parsed, err := time.ParseDuration(text)
		if err != nil {
			return fmt.Errorf("%.30s is not a duration", data)
		}
		*d = Duration(parsed.Seconds())
	}
	return nil
}

// near reports whether two timings differ by no more than runs of the same code do.
func (d Duration) near(other Duration) bool { return max(d, other) <= 1.25*min(d, other) }
