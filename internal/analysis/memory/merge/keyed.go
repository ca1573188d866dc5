package merge

import "strconv"

// trio is one entry as the three sides have it; a side that lacks it has nil.
type trio[T any] struct{ base, ours, theirs *T }

// align pairs the entries of three lists by key. The order is ours, and an entry that only theirs
// has goes ahead of the next one that both have, so after any that ours added in the same place.
// Entries that neither side kept are left out.
func align[T any](base, ours, theirs []T, key func(*T) string) []trio[T] {
	_, inBase := keyed(base, key)
	ourKeys, inOurs := keyed(ours, key)
	theirKeys, inTheirs := keyed(theirs, key)

	ahead := map[string][]trio[T]{}
	var waiting []trio[T]
	for _, k := range theirKeys {
		if inOurs[k] == nil {
			waiting = append(waiting, trio[T]{inBase[k], nil, inTheirs[k]})
		} else if waiting != nil {
			ahead[k] = waiting
			waiting = nil
		}
	}
	all := make([]trio[T], 0, len(ours)+len(waiting))
	for _, k := range ourKeys {
		all = append(append(all, ahead[k]...), trio[T]{inBase[k], inOurs[k], inTheirs[k]})
	}
	return append(all, waiting...)
}

// keyed numbers the repeats of a key, so that equal entries pair up in order.
func keyed[T any](entries []T, key func(*T) string) ([]string, map[string]*T) {
	keys := make([]string, len(entries))
	byKey := make(map[string]*T, len(entries))
	seen := map[string]int{}
	for i := range entries {
		k := key(&entries[i])
		if seen[k]++; seen[k] > 1 {
			k += "\x00" + strconv.Itoa(seen[k])
		}
		keys[i] = k
		byKey[k] = &entries[i]
	}
	return keys, byKey
}

// side is the outcome of comparing one entry on three sides.
type side int

const (
	takeOurs side = iota
	takeTheirs
	// differ means that each side changed the entry in its own way; deleting is such a change.
	differ
)

// choose compares the entry's text on each side.
func (t trio[T]) choose(text func(*T) string) side {
	same := func(a, b *T) bool { return a == nil && b == nil || a != nil && b != nil && text(a) == text(b) }
	switch {
	case same(t.ours, t.theirs), same(t.base, t.theirs):
		return takeOurs
	case same(t.base, t.ours):
		return takeTheirs
	}
	return differ
}
