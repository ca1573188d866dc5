package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/memory/document"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

func (d *door) memoryCommands() []*cobra.Command {
	return []*cobra.Command{
		d.resumeCommand(), d.decideCommand(), d.decisionsCommand(), d.noteCommand(), d.progressCommand(), d.qualityCommand(),
		d.handoffCommand(), d.sessionCommand(), d.knowledgeCommand(), d.phaseCommand(), d.documentsCommand(),
	}
}

// writing makes a command one that writes to the memory: it takes the writer's names, and a lease
// that another writer holds is its verdict, not a failure.
func (d *door) writing(cmd *cobra.Command, call operation) *cobra.Command {
	cmd.Flags().StringVar(&d.writer.Agent, "agent", "", "the writer's `NAME` (default: $CAIRN_AGENT)")
	cmd.Flags().StringVar(&d.writer.Session, "session", "", "the writer's session `ID` (default: $CAIRN_SESSION)")
	cmd.PreRun = func(*cobra.Command, []string) {
		d.writer = project.Writer{Agent: cmp.Or(d.writer.Agent, os.Getenv("CAIRN_AGENT")), Session: cmp.Or(d.writer.Session, os.Getenv("CAIRN_SESSION"))}
	}
	cmd.RunE = d.run(func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
		answer, err := call(ctx, p, args)
		if held, ok := errors.AsType[*render.Held](err); ok {
			return held, nil
		}
		return answer, err
	})
	return cmd
}

// fill replaces the one text that is "-", among single texts and lists, by what is on stdin.
func (d *door) fill(texts []*string, lists ...[]string) (err error) {
	for _, list := range lists {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	for i := 0; i < len(texts) && err == nil; i++ {
		*texts[i], err = d.text(*texts[i])
	}
	return err
}

// parent is a command that only holds others.
func parent(use, short string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		var names []string
		for _, child := range children {
			names = append(names, child.Name())
		}
		return project.Usagef("%s needs one of: %s", cmd.CommandPath(), strings.Join(names, ", "))
	}}
	cmd.AddCommand(children...)
	return cmd
}

func (d *door) resumeCommand() *cobra.Command {
	var budget int
	cmd := &cobra.Command{
		Use:   "resume",
		Short: "Say where the work stands, most urgent first",
		Args:  cobra.NoArgs,
		RunE: d.run(func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
			return p.Resume(ctx, budget)
		}),
	}
	cmd.Flags().IntVar(&budget, "budget", 2000, "the most `TOKENS` in the answer; 0 is no limit")
	return cmd
}

func (d *door) decideCommand() *cobra.Command {
	var n memory.NewDecision
	cmd := &cobra.Command{
		Use:     "decide TITLE",
		Short:   "Record a decision, tied to the code that it is about",
		Example: `  cairn decide "Retry uploads twice" --rationale "The gateway drops one in 50" --cite src/upload.ts#send`,
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().StringVar(&n.Decision, "decision", "", "what was decided (default: the title)")
	cmd.Flags().StringVar(&n.Rationale, "rationale", "", "why")
	cmd.Flags().StringVar(&n.Context, "context", "", "the story or situation")
	cmd.Flags().StringVar(&n.Alternatives, "alternatives", "", "what else was considered")
	cmd.Flags().StringVar(&n.Impact, "impact", "", "what follows from it")
	cmd.Flags().StringArrayVar(&n.Cites, "cite", nil, "a file, folder or symbol, as `PATH[#NAME]`; may be repeated")
	cmd.Flags().StringVar(&n.Supersedes, "supersedes", "", "the `ID` or number of the decision that this one replaces")
	return d.writing(cmd, func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
		n.Title = args[0]
		if err := d.fill([]*string{&n.Title, &n.Decision, &n.Rationale, &n.Context, &n.Alternatives, &n.Impact}); err != nil {
			return nil, err
		}
		return p.Decide(ctx, n)
	})
}

func (d *door) decisionsCommand() *cobra.Command {
	var f memory.Filter
	cmd := &cobra.Command{
		Use:   "decisions",
		Short: "List decisions, each with the freshness of the code that it cites",
		Args:  cobra.NoArgs,
		RunE: d.run(func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
			if err := d.fill([]*string{&f.Topic}); err != nil {
				return nil, err
			}
			return p.Decisions(ctx, f)
		}),
	}
	cmd.Flags().StringVar(&f.Topic, "topic", "", "only those with all these `WORDS`")
	cmd.Flags().StringVar(&f.Agent, "agent", "", "only those by `NAME`")
	cmd.Flags().StringVar(&f.Status, "status", "", "only those that are active, deprecated, superseded, or of another `STATUS`")
	cmd.Flags().StringVar(&f.Since, "since", "", "only those of `DATE` or later")
	cmd.Flags().StringVar(&f.Until, "until", "", "only those of `DATE` or earlier")
	cmd.Flags().StringVar(&f.File, "file", "", "only those that cite `PATH`, or something in it")
	cmd.Flags().BoolVar(&f.Stale, "stale", false, "only those in force whose code has changed or gone")
	cmd.Flags().BoolVar(&f.Archived, "archived", false, "search the archives too")
	cmd.Flags().IntVar(&f.Limit, "limit", 0, "only the newest `N`; 0 is all")

	var cites []string
	confirm := &cobra.Command{Use: "confirm ID", Short: "Say that a decision still holds for the code as it is now", Args: cobra.ExactArgs(1)}
	confirm.Flags().StringArrayVar(&cites, "cite", nil, "cite `PATH[#NAME]` in place of the present citations; may be repeated")
	cmd.AddCommand(
		d.writing(confirm, func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
			return p.Confirm(ctx, args[0], cites)
		}),
		d.writing(&cobra.Command{Use: "deprecate ID", Short: "Mark a decision as no longer in force", Args: cobra.ExactArgs(1)},
			func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
				return p.Deprecate(ctx, args[0])
			}),
	)
	return cmd
}

func (d *door) noteCommand() *cobra.Command {
	var change memory.NoteChange
	var focus string
	cmd := &cobra.Command{Use: "note [TEXT]", Short: "Add a note, set the focus or the next steps; alone, show them", Args: cobra.MaximumNArgs(1)}
	cmd.Flags().StringVar(&focus, "focus", "", "what the work is about now; empty clears it")
	cmd.Flags().StringArrayVar(&change.Next, "next", nil, "add a next `STEP`; may be repeated")
	cmd.Flags().StringArrayVar(&change.NextDone, "next-done", nil, "strike a next `STEP`; may be repeated")
	return d.writing(cmd, func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
		change.Text = strings.Join(args, "")
		if cmd.Flags().Changed("focus") {
			change.Focus = &focus
		}
		if err := d.fill([]*string{&change.Text, &focus}, change.Next, change.NextDone); err != nil {
			return nil, err
		}
		return p.Note(ctx, change)
	})
}

func (d *door) progressCommand() *cobra.Command {
	var change memory.ProgressChange
	cmd := &cobra.Command{Use: "progress", Short: "Track the story, its tasks and blockers; alone, show them", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&change.Story, "story", "", "start a story; the tasks of earlier ones stay")
	cmd.Flags().StringArrayVar(&change.Add, "add", nil, "add a pending `TASK`; may be repeated")
	cmd.Flags().StringArrayVar(&change.Done, "done", nil, "finish a `TASK`; may be repeated")
	cmd.Flags().StringArrayVar(&change.Block, "block", nil, "add a `BLOCKER`; may be repeated")
	cmd.Flags().StringArrayVar(&change.Unblock, "unblock", nil, "remove a `BLOCKER`; may be repeated")
	cmd.Flags().StringVar(&change.FromStory, "from-story", "", "follow the checkboxes of a story `FILE`")
	return d.writing(cmd, func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
		if err := d.fill([]*string{&change.Story}, change.Add, change.Done, change.Block, change.Unblock); err != nil {
			return nil, err
		}
		return p.Progress(ctx, change)
	})
}

func (d *door) qualityCommand() *cobra.Command {
	var a document.Assessment
	var record bool
	cmd := &cobra.Command{Use: "quality", Short: "Record a quality assessment, or show them with their trend", Args: cobra.NoArgs}
	cmd.Flags().BoolVar(&record, "record", false, "record an assessment; any of its values implies this")
	cmd.Flags().StringVar(&a.AuditScore, "audit-score", "", "the reality audit's score, such as 92/100")
	cmd.Flags().StringVar(&a.PatternCompliance, "pattern-compliance", "", "how well the code keeps to its patterns")
	cmd.Flags().StringVar(&a.DebtScore, "debt-score", "", "the technical debt")
	cmd.Flags().StringVar(&a.Overall, "overall", "", "the overall quality, such as B+ or 85")
	cmd.Flags().StringVar(&a.Details, "details", "", "what was found")
	cmd.Flags().StringVar(&a.Story, "story", "", "the story that was assessed (default: the current one)")
	return d.writing(cmd, func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
		if !record && a.Score()+a.PatternCompliance+a.DebtScore+a.Details+a.Story == "" {
			return p.Quality(ctx, nil)
		}
		if err := d.fill([]*string{&a.Details}); err != nil {
			return nil, err
		}
		return p.Quality(ctx, &a)
	})
}

func (d *door) handoffCommand() *cobra.Command {
	var n memory.NewHandoff
	cmd := &cobra.Command{Use: "handoff --to AGENT", Short: "Write where the work stands, for the next agent", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&n.To, "to", "", "the `AGENT` who takes over")
	cmd.Flags().StringVar(&n.Notes, "notes", "", "what that agent must know")
	_ = cmd.MarkFlagRequired("to")
	return d.writing(cmd, func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
		if err := d.fill([]*string{&n.Notes}); err != nil {
			return nil, err
		}
		return p.Handoff(ctx, n)
	})
}

func (d *door) sessionCommand() *cobra.Command {
	return parent("session", "Start, end or list sessions",
		d.writing(&cobra.Command{Use: "start", Short: "Start a session, or keep it alive", Args: cobra.NoArgs},
			func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
				return p.StartSession(ctx)
			}),
		d.writing(&cobra.Command{Use: "end", Short: "End a session and free its locks", Args: cobra.NoArgs},
			func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
				return p.EndSession(ctx)
			}),
		&cobra.Command{Use: "list", Short: "List the sessions that have not ended", Args: cobra.NoArgs,
			RunE: d.run(func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
				return p.Sessions(ctx)
			})},
	)
}
