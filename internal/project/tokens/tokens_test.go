package tokens

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer"
)

func o200k(t *testing.T) tokenizer.Codec {
	codec, err := tokenizer.Get(tokenizer.O200kBase)
	if err != nil {
		t.Fatal(err)
	}
	return codec
}

func TestTheFilterHoldsTheVocabulary(t *testing.T) {
	codec := o200k(t)
	filter := make([]byte, blocks*blockBytes)
	for id := uint(0); ; id++ {
		token, err := codec.Decode([]uint{id})
		if err != nil {
			break
		}
		for _, bit := range bitsOf(token) {
			filter[bit/8] |= 1 << (bit % 8)
		}
	}
	if os.Getenv("UPDATE_SCRIPTS") != "" {
		if err := os.WriteFile("vocabulary.bin", filter, 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(filter) != vocabulary {
		t.Error("vocabulary.bin is out of date; run this test with UPDATE_SCRIPTS=1")
	}
}

func TestEstimatesAreJustAboveTheCount(t *testing.T) {
	codec := o200k(t)
	var counted, estimated int
	for _, pattern := range []string{"../../../docs/*.md", "../../*/*/*.go", "../../workflow/report/web/*"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths[:min(len(paths), 60)] {
			data, _ := os.ReadFile(path)
			text := string(data[:min(len(data), 8000)])
			count, _ := codec.Count(text)
			if Estimate(text) < count {
				t.Errorf("%s has %d tokens, estimated at %d", path, count, Estimate(text))
			}
			counted += count
			estimated += Estimate(text)
		}
	}
	t.Logf("%d tokens were estimated at %d", counted, estimated)
	if counted == 0 || estimated*100 > counted*110 {
		t.Error("the estimate is more than a tenth too high")
	}
}

func FuzzEstimate(f *testing.F) {
	f.Add("fooBar 12345 \t\n  运费 \xff 🚚 ()=>{}\n//" + strings.Repeat("\u00a0", 3) + "x ٣٣")
	f.Fuzz(func(t *testing.T, text string) {
		if n := Estimate(text); (n == 0) != (text == "") || n > 2*len(text) {
			t.Errorf("%q is %d tokens", text, n)
		}
	})
}
