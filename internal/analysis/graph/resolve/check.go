package resolve

import (
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/modfile"
)

// Check returns why a manifest cannot be read, or nil. A Resolver takes such a file for empty.
// The text is asked for only if the path is a manifest's.
func Check(file string, text func() []byte) (err error) {
	switch name := path.Base(file); {
	case name == "package.json" || name == "jsconfig.json" ||
		strings.HasPrefix(name, "tsconfig") && strings.HasSuffix(name, ".json"):
		_, err = parseJSON(text())
	case name == "Cargo.toml":
		err = toml.Unmarshal(text(), new(cargoManifest))
	case name == "pnpm-workspace.yaml":
		err = yaml.Unmarshal(text(), new(pnpmWorkspace))
	case name == "go.mod":
		_, err = modfile.Parse(name, text(), nil)
	case name == "go.work":
		_, err = modfile.ParseWork(name, text(), nil)
	}
	return err
}
