package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"cairn/internal/base/testenv"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	page "github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// browser is a page in real Chromium. Any console message, exception or request fails the test.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func openPage(t *testing.T, file string) browser {
	program := os.Getenv("CAIRN_CHROMIUM")
	if program == "" {
		program, _ = exec.LookPath("chromium")
	}
	if program == "" {
		testenv.Missing(t, "no browser: put chromium on PATH, or name one in CAIRN_CHROMIUM")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program),
		chromedp.WindowSize(1400, 900),
		chromedp.Env(isolatedEnv(t.TempDir())...), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true), chromedp.WSURLReadTimeout(time.Minute))
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, release := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	address := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}).String()
	var guard sync.Mutex
	var events []string
	t.Cleanup(func() {
		closeTab()
		release()
		stop()
		guard.Lock()
		defer guard.Unlock()
		if len(events) != 1 || events[0] != address {
			t.Errorf("the page should load itself and say nothing, but: %q", events)
		}
	})
	b := browser{t, ctx}
	b.do()
	err := chromedp.Listen(ctx, func(event any) {
		guard.Lock()
		defer guard.Unlock()
		switch event := event.(type) {
		case *network.EventRequestWillBeSent:
			events = append(events, event.Request.URL)
		case *page.EventExceptionThrown:
			events = append(events, event.ExceptionDetails.Exception.Description)
		case *page.EventConsoleAPICalled:
			events = append(events, fmt.Sprint("console ", event.Type))
		case *log.EventEntryAdded:
			events = append(events, event.Entry.Text)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	b.do(chromedp.Navigate(address))
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b browser) expect(expression string, wanted ...string) {
	b.t.Helper()
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	for _, want := range wanted {
		if err != nil || !strings.Contains(got, want) {
			b.t.Errorf("%s is %q (%v); want %q in it", expression, got, err, want)
		}
	}
}

func (b browser) expectText(id string, wanted ...string) {
	b.t.Helper()
	b.expect(fmt.Sprintf("document.getElementById(%q).textContent", id), wanted...)
}

func TestReportInABrowser(t *testing.T) {
	const markup = `</script><img src=x onerror=alert(1)><!--`
	odd := "core/<img src=x>.py"
	if runtime.GOOS == "windows" {
		odd = "core/&amp;.py"
	}
	p := newProject(t, 0)
	p.write("web/views.py",
		"from core.money import total\n\ndef checkout():\n    return total()\n"+strings.Repeat("x = 1\n", 20))
	p.write("core/money.py", "from web.views import checkout\n\ndef total():\n    return 1  # FIXME: round\n")
	p.write(odd, "x = 1\n")
	p.write(".cairn.yml", "architecture:\n  layers:\n    - paths: web\n    - paths: core\n")
	p.cairn("decide", markup, "--cite", "core/money.py#total")
	p.cairn("progress", "--story", "Payments", "--add", markup)
	p.cairn("progress", "--done", "cook wt-k3x9a2bq, Review: 1 iteration", "--done", "cook dinner, twice")
	p.cairn("phase", "enter", "--slice", "S1", "--phase", "plan")
	p.cairn("metrics")
	p.write("core/money.py", "from web.views import checkout\n\ndef total():\n    if checkout:\n        return 2\n")
	p.cairn("metrics")
	p.cairn("report")

	b := openPage(t, filepath.Join(p.dir, ".prodigy", "report.html"))
	b.expect(`"images: " + document.images.length`, "images: 0")
	b.expectText("decisions", markup, "code changed")
	b.expectText("progress", "Payments", markup, "● plan", "1 of 2 tasks done", "↻ cook wt-k3x9a2bq")
	b.expectText("trends", "Lines of code", "+1 since")
	b.expectText("fix", "core/money.py")
	b.expectText("modules", "core/money.py → web/views.py → core/money.py")
	b.expect(`[".edge.cycle", ".edge.broken"].map((s) => document.querySelectorAll(s).length)`, "2,1")

	// By keyboard alone: search for a function, open its file, move to a neighbour, and go up.
	// The driver types the slash although the page took the key.
	b.do(chromedp.KeyEvent("/" + kb.Backspace + "total" + kb.Enter))
	b.expectText("detail", "core/money.py", "total :3", "web/views.py", markup)
	b.do(chromedp.KeyEvent(kb.ArrowRight + kb.Enter))
	b.expectText("detail", odd)
	b.do(chromedp.KeyEvent(kb.Escape))
	b.expectText("detail", "3 files")

	b.do(chromedp.Click(chromedp.CSS("#theme")))
	b.expect("getComputedStyle(document.body).backgroundColor", "rgb(20, 22, 26)")
	b.do(chromedp.Focus(chromedp.CSS("#colour")), chromedp.KeyEvent(kb.ArrowDown))
	b.expectText("legend", "No coverage report")
}

func TestReportOfAnEmptyProjectSaysWhatToDo(t *testing.T) {
	p := newProject(t, 0)
	p.cairn("report", "--out", "out/page.html")
	openPage(t, filepath.Join(p.dir, "out", "page.html")).expect("document.querySelector('main').textContent",
		"cairn init", "cairn metrics", "cairn decide", "cairn progress")
}

func TestReportReplacesOnlyAReport(t *testing.T) {
	const mine = "<!doctype html>\n<title>Shop</title>\n"
	p := newProject(t, 0)
	p.write("index.html", mine)
	p.write("empty.html", "")
	p.cairn("report", "--out", "empty.html")
	p.cairn("report", "--out", "empty.html")
	out, err := p.command("cairn", "report", "--out", "index.html").CombinedOutput()
	kept, _ := os.ReadFile(filepath.Join(p.dir, "index.html"))
	if err == nil || !strings.Contains(string(out), "is no Cairn report") || string(kept) != mine {
		t.Errorf("got %v: %s; the file holds %.40q", err, out, kept)
	}
}
