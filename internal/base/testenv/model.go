package testenv

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"strings"
)

// Model2Vec returns the two files of a tiny embedding model. Each group is tokens between commas, which all have the
// same vector, at a right angle to those of the other groups.
func Model2Vec(groups ...string) (tokenizer, safetensors []byte) {
	vocabulary := map[string]int{}
	var values []byte
	for axis, group := range groups {
		for token := range strings.SplitSeq(group, ",") {
			vocabulary[token] = len(vocabulary)
			row := make([]byte, 4*len(groups))
			binary.LittleEndian.PutUint32(row[4*axis:], math.Float32bits(1))
			values = append(values, row...)
		}
	}
	tokenizer, _ = json.Marshal(map[string]any{"model": map[string]any{"type": "WordPiece", "vocab": vocabulary}})
	header := fmt.Sprintf(
		`{"__metadata__":{"format":"np"},"embeddings":{"dtype":"F32","shape":[%d,%d],"data_offsets":[0,%d]}}`,
		len(vocabulary),
		len(groups),
		len(values),
	)
	safetensors = append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	return tokenizer, append(safetensors, values...)
}
