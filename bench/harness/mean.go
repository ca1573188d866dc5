package harness

import "fmt"

// Mean gathers one column of a table, and prints as a percentage.
type Mean struct {
	sum float64
	// N counts the values.
	N int
}

// Add takes a value from 0 to 1.
func (m *Mean) Add(value float64) {
	m.sum += value
	m.N++
}

// Count takes a success or a failure.
func (m *Mean) Count(yes bool) {
	m.N++
	if yes {
		m.sum++
	}
}

func (m Mean) String() string {
	if m.N == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f", 100*m.sum/float64(m.N))
}
