package session

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/memory/capture"
	"cairn/internal/analysis/memory/document"
	"cairn/internal/base/charset"
	"cairn/internal/base/git"
	"cairn/internal/base/safefile"
	"cairn/internal/project"
	"cairn/internal/source/files"
)

const maxObserved = 1 << 20

// current is a file's text on disk, or nil.
func current(p *project.Project, file string) []byte {
	data, _ := safefile.At(p.Root).ReadSmall(file, maxObserved)
	text, _ := charset.Decode(data)
	return text
}

// original is a file's text at the commit that the conversation began from, or nil.
func (t *turn) original(ctx context.Context, file string) []byte {
	if t.record.Base == "" {
		return nil
	}
	data, err := git.Run(ctx, t.Root, "cat-file", "blob", "--end-of-options", t.record.Base+":./"+file)
	if err != nil || len(data) > maxObserved {
		return nil
	}
	text, _ := charset.Decode(data)
	return text
}

func isStory(p *project.Project, file string) bool {
	if strings.Contains("/"+file, "/stories/") || strings.HasSuffix(file, ".story.md") {
		return true
	}
	var settings struct {
		Version4 string `yaml:"devStoryLocation"`
		Version6 string `yaml:"implementation_artifacts"`
	}
	if yaml.Unmarshal(current(p, project.BMADConfig), &settings) != nil ||
		yaml.Unmarshal(current(p, project.BMADFolder+"/bmm/config.yaml"), &settings) != nil {
		return false
	}
	folders := []string{
		settings.Version4, strings.TrimPrefix(settings.Version6, "{project-root}/"),
		"_bmad-output/implementation-artifacts",
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		return folder != "" && files.Under(file, path.Clean(folder))
	})
}

func boxes(story document.Story) string {
	return document.DerivedID("b", slices.Concat(story.Done, []string{"|"}, story.Open)...)
}

// followStory takes progress from a story's checkboxes, and quality from its QA Results or from an audit's report.
func (t *turn) followStory(ctx context.Context, file string) (err error) {
	if !document.IsMarkdown(file) || strings.HasPrefix(file, ".") && !isStory(t.Project, file) {
		return nil
	}
	isStory := isStory(t.Project, file)
	scoreOf := capture.StoryScore
	if !isStory {
		scoreOf = capture.AuditScore
		if !strings.Contains(strings.ToLower(path.Base(file)), "audit") {
			return nil
		}
	}
	now := current(t.Project, file)
	before := t.original(ctx, file)
	var story document.Story
	if isStory {
		story = document.ReadStory(now)
		last, seen := t.record.Stories[file]
		if !seen {
			last = boxes(document.ReadStory(before))
		}
		// A story that is only being drafted is not the one in progress.
		begun := len(story.Done) > 0 || len(story.Open) > 0 && len(document.ReadStory(before).Done) > 0
		if begun && last != boxes(story) {
			_, err = t.EditMemory(ctx).Progress(ctx, memory.ProgressChange{FromStory: path.Join(t.Root, file)})
			if err != nil {
				return err
			}
		}
		if t.record.Stories == nil {
			t.record.Stories = map[string]string{}
		}
		t.record.Stories[file] = boxes(story)
	}
	if score := scoreOf(string(now)); score != scoreOf(string(before)) {
		err = t.recordAudit(ctx, story.Title, score)
	}
	return err
}

// recordAudit records a score, unless it is already the latest for the story; "" is the current story.
func (t *turn) recordAudit(ctx context.Context, story, score string) error {
	if score == "" {
		return nil
	}
	quality, err := t.Memory(ctx).Quality()
	progress, failure := t.EditMemory(ctx).Progress(ctx, memory.ProgressChange{})
	if err := errors.Join(err, failure); err != nil {
		return err
	}
	if story == "" {
		story = progress.Story
	}
	for _, earlier := range slices.Backward(quality.History) {
		if story == "" || document.Same(earlier.Story, story) {
			if earlier.AuditScore == score {
				return nil
			}
			break
		}
	}
	_, err = t.EditMemory(ctx).Assess(ctx, document.Assessment{Story: story, AuditScore: score})
	return err
}
