package ranking

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"cairn/bench/harness"
	"cairn/internal/analysis/embedding"
)

const encodeScript = `import json, sys
from model2vec import StaticModel
model = StaticModel.from_pretrained(sys.argv[1])
print(json.dumps(model.encode(json.load(sys.stdin), max_length=None, normalize=True).tolist()))`

func vectorsCommand() *cobra.Command {
	var python string
	cmd := &cobra.Command{
		Use:   "vectors MODEL_DIR TASKS.jsonl...",
		Short: "Compare Cairn's vector for each task's text with that of the Model2Vec library",
		Args:  cobra.MinimumNArgs(2),
		RunE:  func(_ *cobra.Command, args []string) error { return compareVectors(python, args[0], args[1:]) },
	}
	cmd.Flags().StringVar(&python, "python", "python3", "a Python `PROGRAM` that has the package model2vec")
	return cmd
}

func compareVectors(python, dir string, taskFiles []string) error {
	tokenizer, noTokenizer := os.ReadFile(filepath.Join(dir, embedding.TokenizerFile))
	weights, noWeights := os.ReadFile(filepath.Join(dir, embedding.WeightsFile))
	tasks, noTasks := readTasks(taskFiles)
	if err := errors.Join(noTokenizer, noWeights, noTasks); err != nil {
		return err
	}
	model, err := embedding.Convert(dir, tokenizer, weights)
	if err != nil {
		return err
	}
	var texts []string
	for _, t := range tasks {
		texts = append(texts, t.Query)
	}
	input, _ := json.Marshal(texts) // Strings always encode.
	cmd := exec.Command(python, "-c", encodeScript, dir)
	cmd.Stdin = bytes.NewReader(input)
	out, err := harness.Output(cmd, ".")
	var theirs [][]float64
	if err := errors.Join(err, json.Unmarshal(out, &theirs)); err != nil {
		return err
	}
	least, sum := 1.0, 0.0
	for i, text := range texts {
		var cosine float64
		for d, value := range model.Embed(text) {
			cosine += float64(value) * theirs[i][d]
		}
		least = min(least, cosine)
		sum += cosine
	}
	fmt.Printf("%d texts: the mean cosine is %.5f, and the least %.5f.\n", len(texts), sum/float64(len(texts)), least)
	return nil
}
