package render

// Version is the answer of the version command.
type Version struct {
	Version string `json:"version"`
}

// Text implements Answer.
func (v Version) Text() string { return "cairn " + v.Version + "\n" }
