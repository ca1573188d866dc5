package rank

// Signal is one named measure of how well a file fits a task. Each is set in one place.
type Signal int

// The signals. Scores of text are relative to the best source file's, so they mean the same in any repository.
const (
	// text.go: the task's words in the file's text, its symbols' names and its path.
	Text Signal = iota
	Title
	Names
	Path
	Cover
	RarestWord
	FileName
	FileNameInTitle
	FolderName
	FileNameRarity
	Prose
	RareWords
	// chunks.go: the same words, close together.
	Chunk
	TitleChunk
	SecondChunk
	ProseChunk
	PlaceCover
	// defines.go: names that the task spells out.
	Defines
	DefinesTitle
	DefinesMember
	DefinesProse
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
	// neighbours.go: ties to the files that match best.
	Leader
	UsedByLeader
	CalledByLeader
	BesideLeader
	// history.go: past commits.
	SimilarCommits
	CommitWords
	Changes
	RecentChanges
	Companion
	ChangesWithLeader
	CommitCover
	LastChange
	HasHistory
	// role.go: what sort of file it is, and what sort the task asks for.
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
	TitleLength

	// SignalCount is the number of signals.
	SignalCount
)

// Signals holds a value for each Signal.
type Signals [SignalCount]float32

// SignalNames are the names under which the model's file lists its inputs.
var SignalNames = [SignalCount]string{
	"text", "title", "names", "path", "cover", "rarest-word", "file-name", "file-name-in-title", "folder-name",
	"file-name-rarity", "prose", "rare-words",
	"chunk", "title-chunk", "second-chunk", "prose-chunk", "place-cover",
	"defines", "defines-title", "defines-member", "defines-prose", "symbol-words", "uses-name",
	"mention", "mention-in-title", "mentioned-folder", "frame", "last-frame",
	"phrase",
	"leader", "used-by-leader", "called-by-leader", "beside-leader",
	"similar-commits", "commit-words", "changes", "recent-changes", "companion", "changes-with-leader", "commit-cover", "last-change", "has-history",
	"size", "is-index", "is-test", "is-doc", "is-config", "is-example", "is-foreign", "is-unparsed", "role-wanted", "task-length", "title-length",
}
