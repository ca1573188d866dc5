package index

import (
	"cairn/internal/pack"
	"cairn/internal/postings"
	"cairn/internal/scan"
)

// File is the catalog's record of one file.
type File struct {
	Path string
	// Language is "" for a file that is not code.
	Language string
	Stamp    scan.Stamp
	// Hash is the first eight bytes of the content's SHA-256, or 0 for a file that was not read.
	Hash uint64
	// Fingerprint is that of the file's Facts.
	Fingerprint uint64
	// Doc numbers this version of the file, and is never used again. It is 0 until the file is read.
	Doc     uint32
	Lines   int32
	Symbols int32
	Lengths postings.Lengths

	Category scan.Category
	Traits   scan.Traits
	Skip     scan.Skip
	// Parsed is set when the file has Facts, and Partial when they come from a text with syntax errors.
	Parsed, Partial bool
	// unread is set while the stamp does not vouch for the rest: the file has yet to be read, or
	// was read too soon after a write.
	unread bool
}

// IsCode reports whether the file is in a programming language, be it source or test.
func (f *File) IsCode() bool { return f.Language != "" && f.Language != "markdown" }

// Entry is the file as package scan knows it.
func (f *File) Entry() scan.Entry { return scan.Entry{Path: f.Path, Stamp: f.Stamp} }

func (f *File) key() string { return f.Path }

func (f *File) write(w *pack.Writer) {
	w.Text(f.Path)
	w.Text(f.Language)
	writeStamp(w, f.Stamp)
	w.Word(f.Hash)
	w.Word(f.Fingerprint)
	for _, n := range [...]int32{int32(f.Doc), f.Lines, f.Symbols, f.Lengths.Body, f.Lengths.Names, f.Lengths.Path, int32(f.Category), int32(f.Traits), int32(f.Skip)} {
		w.Int(int(n))
	}
	w.Bool(f.Parsed)
	w.Bool(f.Partial)
	w.Bool(f.unread)
}

func (f *File) read(r *pack.Reader) {
	f.Path, f.Language, f.Stamp, f.Hash, f.Fingerprint = r.Text(), r.Text(), readStamp(r), r.Word(), r.Word()
	f.Doc, f.Lines, f.Symbols = uint32(r.Int()), int32(r.Int()), int32(r.Int())
	f.Lengths = postings.Lengths{Body: int32(r.Int()), Names: int32(r.Int()), Path: int32(r.Int())}
	f.Category, f.Traits, f.Skip = scan.Category(r.Below(int(scan.Asset)+1)), scan.Traits(r.Int()), scan.Skip(r.Below(int(scan.SkipUnparsed)+1))
	f.Parsed, f.Partial, f.unread = r.Bool(), r.Bool(), r.Bool()
}

func writeStamp(w *pack.Writer, s scan.Stamp) {
	w.Int(int(s.Size))
	w.Word(uint64(s.ModTime))
	w.Word(uint64(s.ChangeTime))
	w.Word(s.Inode)
	w.Int(int(s.Kind))
}

func readStamp(r *pack.Reader) scan.Stamp {
	return scan.Stamp{Size: int64(r.Int()), ModTime: int64(r.Word()), ChangeTime: int64(r.Word()), Inode: r.Word(), Kind: scan.Kind(r.Int())}
}

func writeWatch(watch *scan.Watch, w *pack.Writer) {
	w.Text(watch.Path)
	writeStamp(w, watch.Stamp)
	w.Word(watch.Names)
	w.Bool(watch.Unsure)
}

func readWatch(watch *scan.Watch, r *pack.Reader) {
	*watch = scan.Watch{Path: r.Text(), Stamp: readStamp(r), Names: r.Word(), Unsure: r.Bool()}
}
