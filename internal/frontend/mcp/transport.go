package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxLine leaves room below the SDK's limit, past which it would end the session.
const maxLine = sdk.DefaultMaxLineLength - 1024

// stream is the SDK's input and output. The SDK ends a session at the first line that it cannot decode, so the
// stream answers such lines itself, and passes on the rest.
type stream struct {
	in *bufio.Reader
	// ended is called when the client has closed its end.
	ended func()
	// unread is what the SDK has yet to read of the current line.
	unread []byte
	// batches is set if the client speaks a version of the protocol that has them.
	batches bool

	writing sync.Mutex
	out     io.Writer
}

func (s *stream) Read(into []byte) (int, error) {
	for len(s.unread) == 0 {
		line, err := s.readLine()
		if len(line) == 0 && err != nil {
			s.ended()
			return 0, err
		}
		if len(line) > 0 && s.accept(line) {
			line = append(line, '\n')
			s.unread = line
		}
	}
	n := copy(into, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

// readLine keeps little more than maxLine bytes of a longer line.
func (s *stream) readLine() (line []byte, err error) {
	for {
		part, err := s.in.ReadSlice('\n')
		if len(line) <= maxLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimSpace(line), err
		}
	}
}

// accept reports whether a line is a message, and answers it with an error if not.
func (s *stream) accept(line []byte) bool {
	var problem *jsonrpc.Error
	if len(line) > maxLine {
		problem = &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "the message is longer than 16 MiB"}
	} else if !json.Valid(line) {
		problem = &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the line is not JSON; send one message a line"}
	} else if err := s.decode(line); err != nil {
		problem = &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: err.Error()}
	} else {
		return true
	}
	var request struct{ ID any }
	_ = json.Unmarshal(line, &request) // Where no id can be read, the answer's is null.
	answer, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": request.ID, "error": problem})
	_, _ = s.Write(append(answer, '\n')) // A client that has left is noticed by the next read.
	return false
}

func (s *stream) decode(line []byte) error {
	if line[0] == '[' {
		return s.decodeBatch(line)
	}
	message, err := jsonrpc.DecodeMessage(line)
	if request, ok := message.(*jsonrpc.Request); ok && request.Method == "initialize" {
		var params struct{ ProtocolVersion string }
		_ = json.Unmarshal(request.Params, &params) // The SDK reports what is wrong with them.
		s.batches = params.ProtocolVersion == "2024-11-05" || params.ProtocolVersion == "2025-03-26"
	}
	return err
}

func (s *stream) decodeBatch(line []byte) error {
	var batch []json.RawMessage
	if json.Unmarshal(line, &batch) != nil || len(batch) == 0 || !s.batches {
		return errors.New("the batch is empty, or this version of the protocol has none; send one message a line")
	}
	seen := map[jsonrpc.ID]bool{}
	for _, item := range batch {
		message, err := jsonrpc.DecodeMessage(item)
		if err != nil {
			return err
		}
		if request, ok := message.(*jsonrpc.Request); ok {
			if seen[request.ID] {
				return errors.New("two requests of the batch have the same id")
			}
			seen[request.ID] = true
		}
	}
	return nil
}

func (s *stream) Write(line []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.out.Write(line)
}

// Close leaves the process's own streams open.
func (*stream) Close() error { return nil }
