package mcp

import (
	"testing"

	"cairn/internal/command"
)

func TestAnArgumentOfAnUnknownTypeIsNotDeclaredAsSomeOther(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a float got a schema")
		}
	}()
	schemaOf(command.Arg{Name: "ratio", Value: new(0.5)})
}
