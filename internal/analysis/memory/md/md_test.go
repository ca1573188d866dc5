package md

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"cairn/internal/base/charset"
	"cairn/internal/base/testenv"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	testenv.Property()
	m.Run()
}

// awkward makes text from pieces that look like structure.
var awkward = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{"\n", "\n", "\n\n", " ", "  ", "\t", "a", "é", "# ", "## Decision 002: x", "**Status:** gone",
		"- ", "1. ", "```",
		"~~~", "---", "===", `\`, "<<<<<<< HEAD", "=======", "<!--", " <!-- cairn: x -->", "Date: ", " #", "__A__:"}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "pieces"), "")
})

func checkIdentity(t interface{ Fatalf(string, ...any) }, data []byte) {
	doc := Parse(data)
	for _, s := range doc.Sections {
		s.Entries()
		for _, f := range s.Fields() {
			_, _ = f.Text(), f.Line()
		}
		blocks, tail := s.FieldBlocks()
		body := ""
		for _, b := range blocks {
			body += b.Lead + b.Raw
		}
		if body+tail != s.Body {
			t.Fatalf("blocks of %q make %q", s.Body, body+tail)
		}
	}
	if got := doc.Bytes(); !bytes.Equal(got, data) {
		t.Fatalf("%q became %q", data, got)
	}
}

func TestParseThenWriteIsTheIdentity(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		enc := encoding{
			bom: rapid.SampledFrom([]charset.BOM{"", charset.UTF8, charset.UTF16LE, charset.UTF16BE}).Draw(t, "bom"),
		}
		eol := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "eol")
		checkIdentity(t, enc.encode(strings.ReplaceAll(awkward.Draw(t, "a")+awkward.Draw(t, "b"), "\n", eol)))
	})
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("# T\r\n\r\nA\n---\n**B:** c\n- d <!-- cairn: e -->\n  f\n```\n## g\n```"))
	f.Add([]byte("\xff\xfe#\x00 \x00a\x00"))
	f.Fuzz(func(t *testing.T, data []byte) { checkIdentity(t, data) })
}

func TestStoredTextComesBackTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.TrimSpace(awkward.Draw(t, "text"))
		if text == "" {
			return
		}
		doc := Parse([]byte(rapid.SampledFrom([]string{"# T\n", "# T\r\n", "# T\n```"}).Draw(t, "start")))
		doc.Add(2, "A "+OneLine(text), FieldText("A", text)+FieldText("B", "\n"+text))
		list := doc.Add(2, "List", "Empty")
		list.AddEntry(ItemText("* "+text, ""), func(Entry) bool { return true })
		list.AddEntry(ItemText(text, "tag"), func(Entry) bool { return false })

		got := Parse(doc.Bytes()).Sections
		if len(got) != 3 || got[1].Title != "A "+OneLine(text) {
			t.Fatalf("sections of %q", doc.Bytes())
		}
		fields, entries := got[1].Fields(), got[2].Entries()
		if len(fields) != 2 || fields[0].Text() != text || fields[1].Text() != text {
			t.Fatalf("fields of %q", got[1].Body)
		}
		if len(entries) != 2 || entries[0].Text != "* "+text || entries[1].Text != text || entries[1].Tag != "tag" {
			t.Fatalf("entries %+v", entries)
		}
	})
}

func TestHeadings(t *testing.T) {
	var got []string
	for _, s := range Parse([]byte("Top\n===\n```\n# code\n```\n#tag\n### C# ##\n**A:** b\n---\n~~~\n" +
		"## After an open fence\n##\u00a0Pasted\n\x1b[1m## Coloured\x1b[0m")).Sections {
		got = append(got, s.Title)
	}
	if want := []string{"Top", "C#", "After an open fence", "Pasted", "Coloured"}; !slices.Equal(got, want) {
		t.Errorf("titles %q", got)
	}
}

func TestSetLineFollowsTheAuthorsStyle(t *testing.T) {
	for before, after := range map[string]string{
		"## A\r\n**status**: old\r\nprose\r\n": "## A\r\n**status**: new\r\nprose\r\n",
		"## A\n* Date: today\n\n---\n":         "## A\n* Date: today\n* Status: new\n\n---\n",
		"## A":                                 "## A\n**Status:** new\n",
	} {
		doc := Parse([]byte(before))
		doc.Sections[0].SetLine("Status", "new")
		if got := string(doc.Bytes()); got != after {
			t.Errorf("%q became %q", before, got)
		}
	}
}

func TestPrintable(t *testing.T) {
	if got := Printable("a\x1b[0m\u202e\U000e0041caf\xe9\r\n👩\u200d💻"); got != "acaf\ufffd\n👩\u200d💻" {
		t.Errorf("got %q", got)
	}
}
