package config

import (
	"fmt"
	"math"
	"path/filepath"

	"github.com/dustin/go-humanize"
)

// Memory is the settings of the memory.
type Memory struct {
	// CompactThreshold is a size such as "10MB".
	CompactThreshold string `yaml:"compact_threshold"`
	// KeepVersions is how many versions of each document are kept.
	KeepVersions    int  `yaml:"keep_versions"`
	FilePerDecision bool `yaml:"file_per_decision"`
	// ADRFolders are read as well as the usual ones.
	ADRFolders []string `yaml:"adr_folders"`
}

const (
	defaultThreshold = 10 << 20
	defaultVersions  = 50
	// minVersions leaves space for a hand edit beside the text that replaced it.
	minVersions = 2
)

// Threshold is CompactThreshold in bytes.
func (m Memory) Threshold() int {
	if size, err := ParseSize(m.CompactThreshold); err == nil {
		return size
	}
	return defaultThreshold
}

// ParseSize reads a number of bytes with an optional unit, as in "4096", "64KB" or "1.5 MiB".
func ParseSize(text string) (int, error) {
	size, err := humanize.ParseBytes(text)
	if err != nil || size > math.MaxInt {
		return 0, fmt.Errorf("%q is not a size; write it as 500KB or 10MB", text)
	}
	return int(size), nil
}

func (m Memory) check() error {
	if _, err := ParseSize(m.CompactThreshold); err != nil && m.CompactThreshold != "" {
		return fmt.Errorf("%s: memory.compact_threshold: %w", FileName, err)
	}
	if m.KeepVersions < minVersions {
		return fmt.Errorf("%s: memory.keep_versions is %d; give %d or more", FileName, m.KeepVersions, minVersions)
	}
	for _, folder := range m.ADRFolders {
		if !filepath.IsLocal(folder) {
			return fmt.Errorf("%s: memory.adr_folders has %q; give a folder inside the project", FileName, folder)
		}
	}
	return nil
}
