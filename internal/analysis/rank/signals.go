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
	FileName
	FileNameInTitle
	FileNameLike
	FileNameRarity
	RareWords
	// rank.go: the position among the source files by the first-pass blend.
	FirstPassRank
	// pairs.go: neighbouring words of the task, side by side.
	Pairs
	TitlePairs
	// chunks.go: the same words, close together.
	Chunk
	TitleChunk
	SecondChunk
	LocalCover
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
	Frame
	LastFrame
	// phrase.go: quoted text and error messages.
	Phrase
	// neighbours.go: ties to the files that match best.
	TopMatch
	UsedByTopMatch
	CalledByTopMatch
	// neighbours.go: ties to the tests that match best.
	UsedByTests
	NamedLikeTest
	// history.go: past commits. Training clears all from SimilarCommits to HasHistory at once.
	SimilarCommits
	FolderCommits
	CommitWords
	Changes
	RecentChanges
	Fixes
	Companion
	ChangesWithTopMatch
	CommitCover
	LastChange
	HasHistory
	// role.go: what kind of file it is, and what sort the task asks for.
	Size
	IsIndex
	IsTest
	IsDoc
	IsConfig
	IsExample
	IsForeign
	FunctionShare
	RoleWanted
	TaskLength
	TitleLength
	// wordmodel.go: the first of FitCount sums over the file's matches, word by word.
	WordFit

	// SignalCount is the number of signals.
	SignalCount = WordFit + FitCount
)

// Signals holds a value for each Signal.
type Signals [SignalCount]float32

// SignalNames are the names under which the model's file lists its inputs.
var SignalNames = [SignalCount]string{
	"text", "title", "names", "path", "cover", "file-name", "file-name-in-title", "file-name-like", "file-name-rarity",
	"rare-words",
	"first-pass-rank", "pairs", "title-pairs",
	"chunk", "title-chunk", "second-chunk", "local-cover",
	"defines", "defines-title", "defines-member", "defines-prose", "symbol-words", "uses-name",
	"mention", "mention-in-title", "frame", "last-frame",
	"phrase",
	"top-match", "used-by-top-match", "called-by-top-match", "used-by-tests", "named-like-test",
	"similar-commits", "folder-commits", "commit-words", "changes", "recent-changes", "fixes", "companion",
	"changes-with-top-match", "commit-cover",
	"last-change", "has-history",
	"size", "is-index", "is-test", "is-doc", "is-config", "is-example", "is-foreign", "function-share", "role-wanted",
	"task-length", "title-length",
	"word-fit-1", "word-fit-2", "word-fit-3", "word-fit-4", "word-fit-5", "word-fit-6",
	"word-fit-7", "word-fit-8", "word-fit-9", "word-fit-10", "word-fit-11", "word-fit-12",
}
