package breaks

import (
	"slices"
	"strings"

	"cairn/internal/analysis/change"
	"cairn/internal/analysis/graph/routes"
	"cairn/internal/analysis/health/check"
	"cairn/internal/source/lang/facts"
)

// routes reports the requests that a route took before the change, and takes no longer.
func (f *finder) routes() error {
	if !slices.ContainsFunc(f.Files, func(file *change.File) bool {
		before := file.Before.Facts.Web
		return slices.ContainsFunc(before, func(w facts.Web) bool { return w.Kind != facts.Request }) &&
			!facts.SameWeb(before, file.After.Facts.Web)
	}) {
		return nil
	}
	now, err := f.Graph.Routes()
	if err != nil {
		return err
	}
	before, err := f.Graph.EarlierRoutes(f.Earlier)
	if err != nil {
		return err
	}
	for _, s := range now.Stranded(before) {
		fate := "is gone"
		cause := &check.Place{Path: s.Route.Path, Line: s.Route.Line}
		if s.Successor != nil {
			fate = "is now " + s.Successor.String()
			cause = &check.Place{Path: s.Successor.Path, Line: s.Successor.Line}
		}
		f.report(check.Route, s.Certain && f.isSurelyLeftBehind(s), check.Place{Path: s.Path, Line: s.Line}, cause,
			"this requests %s, which %s", s.Route, fate)
	}
	return nil
}

// isSurelyLeftBehind rules out a route that Cairn may only have lost sight of, a new file, and a test that has come to
// expect the refusal.
func (f *finder) isSurelyLeftBehind(s routes.Stranded) bool {
	if home := f.File(s.Route.Path); home != nil && home.After.Facts.Partial || isSample(s.Path) {
		return false
	}
	client := f.File(s.Path)
	if client == nil {
		return true
	}
	refusals := []string{"404", "405", "NotFound", "not_found", "NOT_FOUND"}
	expectsRefusal := slices.ContainsFunc(refusals, func(w string) bool {
		return strings.Count(client.After.Text, w) > strings.Count(client.Before.Text, w)
	})
	return client.Before.Exists && !expectsRefusal
}
