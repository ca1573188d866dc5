package index

import (
	"cairn/internal/index/postings"
	"cairn/internal/source/files"
	"cairn/internal/source/lang/facts"
)

const (
	// chunkLines is the most lines in a chunk of code; proseLines is the same for other text.
	chunkLines = 60
	proseLines = 240
	// smallValue is the span below which a constant or variable shares a chunk with its neighbours.
	smallValue = 4
)

// cutChunks cuts a file where symbols start and end, so that a match can be traced to one function.
func cutChunks(file *File, symbols []facts.Symbol) []postings.Chunk {
	whole := []postings.Chunk{{Line: 1, Symbol: postings.NoSymbol}}
	if file.Flags.Foreign() || !file.IsCode() && file.Category != files.Doc {
		return whole
	}
	owners := make([]int32, file.Lines+1) // By line: one more than the innermost symbol's index.
	for i, symbol := range symbols {
		if (symbol.Kind == facts.Const || symbol.Kind == facts.Variable) && symbol.EndLine-symbol.Line < smallValue {
			continue
		}
		for line := max(symbol.DocLine, 1); line <= min(symbol.EndLine, int(file.Lines)); line++ {
			owners[line] = int32(i + 1)
		}
	}
	maxLines := chunkLines
	if !file.IsCode() {
		maxLines = proseLines
	}
	chunks := whole[:0]
	for line := 1; line < len(owners); line++ {
		if line == 1 || owners[line] != owners[line-1] || line-chunks[len(chunks)-1].Line >= maxLines {
			chunks = append(chunks, postings.Chunk{Line: line, Symbol: int(owners[line]) + postings.NoSymbol})
		}
	}
	return chunks
}
