package tokens

import (
	_ "embed"

	"github.com/zeebo/xxh3"
)

// vocabulary is a Bloom filter of o200k_base's tokens, in which a token's bits lie in one block, so that a
// look-up reads one cache line. Its test writes it anew when UPDATE_SCRIPTS is set.
//
//go:embed vocabulary.bin
var vocabulary string

const (
	blockBytes = 64
	blocks     = 5000
)

// bitsOf gives the positions of the filter's bits that stand for a token.
func bitsOf(token string) (bits [5]uint64) {
	hash := xxh3.HashString(token)
	start := (hash >> 45) % blocks * blockBytes * 8
	for i := range bits {
		bits[i] = start + hash%(blockBytes*8)
		hash /= blockBytes * 8
	}
	return bits
}

// isToken is true of every token, and of about one in two hundred other texts.
func isToken(text string) bool {
	if len(text) == 1 {
		return true
	}
	for _, bit := range bitsOf(text) {
		if vocabulary[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}
