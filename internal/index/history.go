package index

import "cairn/internal/source/history"

const historyBlob = "history"

// History is the log that was last stored.
func (x *Index) History() (*history.Log, error) {
	data, err := x.Blob(historyBlob)
	if err != nil {
		return nil, err
	}
	return history.Decode(data)
}

// SetHistory stores a log. Call it inside Update.
func (x *Index) SetHistory(log *history.Log) error { return x.SetBlob(historyBlob, log.Encode()) }
