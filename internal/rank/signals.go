package rank

// Signal is one named measure of how well a file fits a task. Each is set in one place.
type Signal int

// The signals. Scores of text are relative to the best source file's, so they mean the same in any repository.
const (
	// text.go: the task's words in the file's text, its symbols' names and its path.
	Text Signal = iota
	Title
	Names
	TitleNames
	Path
	TitlePath
	Cover
	RarestWord
	FileName
	FileNameInTitle
	FolderName
	// chunks.go: the same words, close together.
	Chunk
	TitleChunk
	ChunkCover
	SecondChunk
	// defines.go: names that the task spells out.
	Defines
	DefinesTitle
	DefinesMember
	SymbolWords
	UsesName
	// mention.go: paths, modules and stack frames.
	Mention
	MentionInTitle
	MentionedFolder
	Frame
	LastFrame
	// phrase.go: quoted text and error messages.
	Phrase
	// history.go: past commits.
	SimilarCommits
	CommitWords
	Changes
	RecentChanges
	Fixes
	Companion
	HasHistory
	// role.go: what sort of file it is, and what sort the task asks for.
	MatchingTest
	Size
	IsIndex
	IsTest
	IsDoc
	IsConfig
	IsExample
	IsForeign
	IsUnparsed
	RoleWanted
	TaskLength

	// SignalCount is the number of signals.
	SignalCount
)

// Signals holds a value for each Signal.
type Signals [SignalCount]float32

// SignalNames are the names under which the model's file lists its inputs.
var SignalNames = [SignalCount]string{
	"text", "title", "names", "title-names", "path", "title-path", "cover", "rarest-word", "file-name", "file-name-in-title", "folder-name",
	"chunk", "title-chunk", "chunk-cover", "second-chunk",
	"defines", "defines-title", "defines-member", "symbol-words", "uses-name",
	"mention", "mention-in-title", "mentioned-folder", "frame", "last-frame",
	"phrase",
	"similar-commits", "commit-words", "changes", "recent-changes", "fixes", "companion", "has-history",
	"matching-test", "size", "is-index", "is-test", "is-doc", "is-config", "is-example", "is-foreign", "is-unparsed", "role-wanted", "task-length",
}
