// Package varint reads and writes the varint records of the index's blobs.
package varint

import (
	"encoding/binary"
	"errors"
	"unsafe"
)

// ErrDamaged says that a record ended early or held an impossible value.
var ErrDamaged = errors.New("damaged record")

// Writer appends values to a record.
type Writer []byte

// Int appends a number; small non-negative ones take the least space.
func (w *Writer) Int(n int) { *w = binary.AppendUvarint(*w, uint64(n)) }

// Signed appends a number that may be negative.
func (w *Writer) Signed(n int) { w.Int(n<<1 ^ n>>63) }

// Word appends all eight bytes of n, for hashes and times.
func (w *Writer) Word(n uint64) { *w = binary.LittleEndian.AppendUint64(*w, n) }

// Bool appends a flag.
func (w *Writer) Bool(b bool) {
	if b {
		w.Int(1)
	} else {
		w.Int(0)
	}
}

// Text appends a string with its length.
func (w *Writer) Text(s string) {
	w.Int(len(s))
	*w = append(*w, s...)
}

// Reader takes values from a record. After an error it gives zeros, and Err says so.
type Reader struct {
	data    []byte
	damaged bool
}

// NewReader reads data, which must not change afterwards: strings share its memory.
func NewReader(data []byte) Reader { return Reader{data: data} }

// More reports whether anything is left.
func (r *Reader) More() bool { return len(r.data) > 0 }

// Rest is what is left.
func (r *Reader) Rest() []byte { return r.data }

// Err is ErrDamaged if any read failed.
func (r *Reader) Err() error {
	if r.damaged {
		return ErrDamaged
	}
	return nil
}

// Fail marks the record as damaged.
func (r *Reader) Fail() {
	r.data = nil
	r.damaged = true
}

// Int reads what Writer.Int wrote.
func (r *Reader) Int() int {
	if len(r.data) > 0 && r.data[0] < 0x80 {
		n := r.data[0]
		r.data = r.data[1:]
		return int(n)
	}
	n, size := binary.Uvarint(r.data)
	if size <= 0 {
		r.Fail()
		return 0
	}
	r.data = r.data[size:]
	return int(n)
}

// Signed reads what Writer.Signed wrote.
func (r *Reader) Signed() int {
	n := r.Int()
	return int(uint(n)>>1) ^ -(n & 1)
}

// Count reads the length of a list whose items take a byte or more each, so it is safe to allocate.
func (r *Reader) Count() int {
	n := r.Int()
	if n < 0 || n > len(r.data) {
		r.Fail()
		return 0
	}
	return n
}

// Below reads an index into a list of the given length.
func (r *Reader) Below(length int) int {
	n := r.Int()
	if n < 0 || n >= length {
		r.Fail()
		return 0
	}
	return n
}

// Word reads what Writer.Word wrote.
func (r *Reader) Word() uint64 {
	if len(r.data) < 8 {
		r.Fail()
		return 0
	}
	n := binary.LittleEndian.Uint64(r.data)
	r.data = r.data[8:]
	return n
}

// Bool reads what Writer.Bool wrote.
func (r *Reader) Bool() bool { return r.Int() != 0 }

// Bytes reads what Writer.Text wrote.
func (r *Reader) Bytes() []byte {
	n := r.Count()
	b := r.data[:n:n]
	r.data = r.data[n:]
	return b
}

// Text is Bytes as a string. It does not copy, since every answer reads every path.
func (r *Reader) Text() string {
	b := r.Bytes()
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// Hash appends all four bytes of a 32-bit hash.
func (w *Writer) Hash(hash uint32) { *w = binary.LittleEndian.AppendUint32(*w, hash) }

// Hash reads what Writer.Hash wrote.
func (r *Reader) Hash() uint32 {
	if len(r.data) < 4 {
		r.Fail()
		return 0
	}
	hash := binary.LittleEndian.Uint32(r.data)
	r.data = r.data[4:]
	return hash
}

// Hashes appends a list of 32-bit hashes.
func (w *Writer) Hashes(hashes []uint32) {
	w.Int(4 * len(hashes))
	for _, hash := range hashes {
		w.Hash(hash)
	}
}

// AppendHashes reads what Writer.Hashes wrote onto the end of a list.
func (r *Reader) AppendHashes(hashes []uint32) []uint32 {
	for b := r.Bytes(); len(b) >= 4; b = b[4:] {
		hashes = append(hashes, binary.LittleEndian.Uint32(b))
	}
	return hashes
}
