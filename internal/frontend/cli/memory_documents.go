package cli

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"cairn/internal/project"
	"cairn/internal/project/render"
)

func command(use, short string, args int) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(args)}
}

func (d *door) reading(cmd *cobra.Command, call operation) *cobra.Command {
	cmd.RunE = d.run(call)
	return cmd
}

func (d *door) documentsCommand() *cobra.Command {
	cmd := parent("memory", "Edit, search, version, lock, compact and repair the memory's documents",
		slices.Concat(d.editCommands(), d.leaseCommands(), d.upkeepCommands())...)
	cmd.Long = cmd.Short + ".\nDOC is shared-context, decisions, progress or quality; edges, flows and phases work too."
	return cmd
}

func (d *door) editCommands() []*cobra.Command {
	var base string
	var archived bool
	write := command("write DOC --base HASH", "Replace a document with the text on stdin, merging in newer changes", 1)
	write.Flags().StringVar(&base, "base", "", "the `HASH` that memory show gave for the text that was edited")
	_ = write.MarkFlagRequired("base")
	search := command("search WORDS", "Find the entries of any kind that hold all the words", 1)
	search.Flags().BoolVar(&archived, "archived", false, "search the archives too")
	merge := command("merge BASE OURS THEIRS PATH", "Merge two branches' documents into OURS, as git's merge driver", 4)
	merge.Example = "  git config merge.cairn.driver '" + project.MergeDriver + "'\n  echo '.workspace/**/*.md merge=cairn' >> .gitattributes"
	merge.RunE = func(_ *cobra.Command, args []string) error {
		answer, err := project.MergeFiles(args[0], args[1], args[2], args[3])
		if err != nil {
			return err
		}
		return d.print(answer)
	}
	return []*cobra.Command{
		d.reading(command("show DOC", "Print a document, and its hash on stderr", 1), func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
			content, err := p.ShowDocument(ctx, args[0])
			if err == nil && !d.json {
				d.notify("hash " + content.Hash)
			}
			return content, err
		}),
		d.writing(write, func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
			text, err := d.text("-")
			if err != nil {
				return nil, err
			}
			return p.WriteDocument(ctx, args[0], base, text)
		}),
		d.reading(search, func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
			if err := d.fill(nil, args); err != nil {
				return nil, err
			}
			return p.SearchMemory(ctx, args[0], archived)
		}),
		d.reading(command("versions DOC", "List a document's versions, newest first", 1),
			func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
				return p.Versions(ctx, args[0])
			}),
		d.writing(command("rollback DOC VERSION", "Return a document to the version with an id or hash", 2),
			func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
				return p.Rollback(ctx, args[0], args[1])
			}),
		merge,
	}
}

func (d *door) leaseCommands() []*cobra.Command {
	var ttl string
	var force bool
	lock := command("lock DOC", "Keep other writers off a document for a time", 1)
	lock.Flags().StringVar(&ttl, "ttl", "30s", "the `TIME` after which the lock lapses")
	unlock := command("unlock DOC", "Free a document", 1)
	unlock.Flags().BoolVar(&force, "force", false, "even if another writer holds it")
	return []*cobra.Command{
		d.writing(lock, func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
			if _, err := strconv.Atoi(ttl); err == nil {
				ttl += "s"
			}
			duration, err := time.ParseDuration(ttl)
			if err != nil {
				return nil, project.Usagef("--ttl %q is not a time; write it as 30s or 5m", ttl)
			}
			return p.Lock(ctx, args[0], duration)
		}),
		d.writing(unlock, func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
			return p.Unlock(ctx, args[0], force)
		}),
	}
}

func (d *door) upkeepCommands() []*cobra.Command {
	var threshold string
	compact := command("compact", "Archive the older entries of each document that is past the threshold", 0)
	compact.Flags().StringVar(&threshold, "threshold", "", "a `SIZE` such as 500KB; 0 compacts all (default: the setting, or 10MiB)")
	return []*cobra.Command{
		d.writing(compact, func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
			return p.Compact(ctx, threshold)
		}),
		d.writing(command("restore ARCHIVE", "Put an archive's entries back beside the newer ones", 1),
			func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
				return p.Restore(ctx, args[0])
			}),
		d.reading(command("status", "Show each document's size, versions, lock and damage", 0),
			func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
				return p.MemoryStatus(ctx)
			}),
		d.writing(command("repair", "Restore damaged documents and resolve conflict markers", 0),
			func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) { return p.Repair(ctx) }),
		d.writing(command("clean", "Remove old versions, expired locks and dead sessions", 0),
			func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) { return p.Clean(ctx) }),
		d.reading(command("export", "Print the whole memory as one Markdown text", 0),
			func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) { return p.Export(ctx) }),
	}
}
