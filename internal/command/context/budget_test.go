package context

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer"

	"cairn/internal/project"
)

// scripts are sentences in writing systems whose tokens are short.
var scripts = map[string]string{
	"运费":  "计算订单的运费，超过重量上限时向顾客收取额外费用，並記錄鑰匙與驗證碼",
	"配送":  "注文の配送料を計算し、重量の上限を超えた場合はカスタマーに追加料金を請求します",
	"배송":  "주문의 배송비를 계산하고 무게 제한을 넘으면 고객에게 추가 요금을 청구합니다",
	"вес": "вес заказа превышает предел ขนส่งสินค้า शुल्क की गणना 🚚📦 ⟦∑⟧",
}

// realProject is a copy of Cairn's own source, and files in those scripts.
func realProject(t *testing.T) string {
	dir := t.TempDir()
	for _, folder := range []string{"internal", "docs"} {
		if err := os.CopyFS(filepath.Join(dir, folder), os.DirFS(filepath.Join("..", "..", "..", folder))); err != nil {
			t.Fatal(err)
		}
	}
	for word, sentence := range scripts {
		for name, text := range map[string]string{
			word + ".md": "# " + sentence + "\n" + sentence + "\n",
			word + ".py": "def " + word + "():\n    # " + sentence + "\n    pass\n",
		} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(strings.Repeat(text, 20)), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	return dir
}

func TestAnswersStayInBudgetByARealTokenizer(t *testing.T) {
	codec, err := tokenizer.Get(tokenizer.O200kBase)
	if err != nil {
		t.Fatal(err)
	}
	dir := realProject(t)
	p, err := project.Open(project.Options{Root: dir, Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	requests := []Request{
		{Task: "merge the segments of postings"}, {Task: "varint hash xxh3 utf16", Excerpts: true},
		{Task: "extension table", Excerpts: true},
		{}, {Mode: FullScan}, {Module: "internal/index"},
	}
	for word := range scripts {
		requests = append(requests, Request{Task: word, Excerpts: true})
	}
	var counted, estimated int
	for _, request := range requests {
		for _, budget := range []int{1, 12, 60, 300, 2000, 4000} {
			request.Budget = &budget
			answer, err := request.Run(t.Context(), p)
			if err != nil {
				t.Fatal(err)
			}
			count, err := codec.Count(answer.Text())
			if err != nil || count > answer.Tokens || answer.Tokens > budget ||
				budget >= 300 && len(answer.Files)+len(answer.Folders) == 0 {
				t.Errorf("%+v: %d tokens, estimated at %d (%v):\n%s", request, count, answer.Tokens, err, answer.Text())
			}
			if scripts[request.Task] == "" {
				counted += count
				estimated += answer.Tokens
			}
			if request.Task != "" && len(answer.Text()) > bytesPerToken*budget {
				t.Errorf("%+v: %d bytes", request, len(answer.Text()))
			}
		}
	}
	t.Logf("%d tokens were estimated at %d", counted, estimated)
	if 10*estimated > 11*counted {
		t.Error("the estimate is more than a tenth too high")
	}
}
