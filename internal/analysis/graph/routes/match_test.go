package routes

import (
	"fmt"
	"strings"
	"testing"

	"cairn/internal/analysis/graph/bind"
)

// tableOf takes routes as "METHOD PATTERN HANDLER".
func tableOf(routes ...string) *Table {
	table := new(Table)
	for _, route := range routes {
		fields := strings.Fields(route)
		table.Routes = append(table.Routes, &Route{
			Method: fields[0], Pattern: fields[1], Path: "app.py",
			Handler: bind.Target{Path: "app.py", Name: fields[2]},
		})
	}
	return table
}

func TestRequestsGoToTheRouteThatFitsBest(t *testing.T) {
	m := newMatcher(tableOf(
		"GET /api/items/{id} one", "GET /api/items/mine mine", "POST /api/items/ add", "ANY /files/*rest file",
		"GET /:slug page", "GET {?}/lost lost", "GET {?} hidden", "GET /top(/page/:n) top",
	).Routes)
	for request, want := range map[string]string{
		"GET /api/items/3":    "[GET /api/items/{id}] true",
		"GET /api/items/{?}":  "[GET /api/items/{id}] true",
		"GET /api/items/mine": "[GET /api/items/mine] true",
		"POST /api/items":     "[POST /api/items/] true",
		"DELETE /api/items/3": "[] false",
		"GET /items/mine":     "[GET /api/items/mine] false",
		"PUT /files/a/b":      "[ANY /files/*rest] true",
		"GET /about":          "[GET /:slug] false",
		"GET /v2/x/lost":      "[GET {?}/lost] false",
		"GET /top":            "[GET /top(/page/:n)] true",
		"GET /top/page/2":     "[GET /top(/page/:n)] true",
		"GET {?}":             "[] false",
	} {
		method, url, _ := strings.Cut(request, " ")
		if got := fmt.Sprint(m.best(method, url, "client.js")); got != want {
			t.Errorf("%s: got %s, want %s", request, got, want)
		}
	}
}

func TestOnlyARequestThatNothingTakesIsSurelyStranded(t *testing.T) {
	before := tableOf("GET /items/{id} one", "GET /items/mine mine")
	for _, c := range []struct {
		url  string
		now  []string
		want string
	}{
		{"/items/3", []string{"GET /items/{key} one"}, ""},
		{"/items/3", []string{"GET /goods/{id} one"}, "GET /goods/{id} true"},
		{"/items/3", []string{"POST /items/{id} one"}, "POST /items/{id} true"},
		{"/items/3", nil, "<nil> true"},
		{"/items/3", []string{"GET /v2/items/{id} one"}, "GET /v2/items/{id} false"},
		{"/items/3", []string{"GET {?}/{id} one"}, "GET {?}/{id} false"},
		{"/items/mine", []string{"GET /items/{id} one"}, "<nil> false"},
		{"/elsewhere", nil, ""},
	} {
		now := tableOf(c.now...)
		now.Requests = []Client{{Path: "client.js", Method: "GET", URL: c.url}}
		got := ""
		for _, s := range now.Stranded(before) {
			got += fmt.Sprint(s.Successor, s.Certain)
		}
		if got != c.want {
			t.Errorf("%s among %v: got %q, want %q", c.url, c.now, got, c.want)
		}
	}
}

func FuzzMatching(f *testing.F) {
	f.Add("{?}/a/(?P<b>\\w+)/*c(/:d)", "GET http://host/a/1?x")
	f.Fuzz(func(t *testing.T, pattern, typed string) {
		table := &Table{Routes: []*Route{{Method: "GET", Pattern: pattern}}}
		if found := table.Matching(typed); len(found) > 1 {
			t.Errorf("one route is found %d times", len(found))
		}
	})
}
