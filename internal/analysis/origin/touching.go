package origin

import (
	"context"
	"fmt"
	"strings"
)

// Touching returns the ids of the commits since a Unix time that changed some lines of a file as HEAD has it.
// The file is named from dir.
func Touching(ctx context.Context, dir, file string, span Span, since int64) ([]string, error) {
	t := tracer{top: dir}
	out, err := t.git(ctx, nil, "log", "--no-patch", "--no-textconv", "--no-ext-diff", "--format=%H",
		fmt.Sprint("--max-age=", since), fmt.Sprintf("-L%d,%d:%s", span.First, span.Last, file), "HEAD")
	return strings.Fields(string(out)), err
}
