package mcp

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"cairn/internal/base/git"
	"cairn/internal/project"
)

const (
	// rootsKey names the question for roots among a result's requests for input.
	rootsKey = "roots"
	// rootsWait is how long a client may take to list its roots.
	rootsWait = 3 * time.Second
	// inputVersion is the first version of the protocol in which a server asks by its result, not by a request.
	inputVersion = "2026-07-28"
)

// request is a call of a tool, or a read of a resource.
type request interface {
	ClientCapabilities() *sdk.ClientCapabilities
	ProtocolVersion() string
}

// locate returns the options for the project that the client has open: an editor may start its servers in any
// folder. If the client must be asked first, it returns that question instead.
func (s *server) locate(
	ctx context.Context, r request, session *sdk.ServerSession, answers sdk.InputResponseMap,
) (project.Options, sdk.InputRequestMap) {
	options := s.options
	if can := r.ClientCapabilities(); options.Root != "" || can == nil || can.RootsV2 == nil {
		return options, nil
	}
	listed, _ := answers[rootsKey].(*sdk.ListRootsResult)
	if r.ProtocolVersion() < inputVersion {
		listed = s.askRoots(ctx, session)
	} else if answers == nil && git.Find(options.Dir) == nil {
		// The question doubles every call, so a server that was started in a repository spares it.
		return options, sdk.InputRequestMap{rootsKey: &sdk.ListRootsParams{}}
	}
	if listed != nil {
		options.Dir = chooseFolder(options.Dir, listed.Roots)
	}
	return options, nil
}

// askRoots keeps the client's answer until the client says that its roots have changed.
func (s *server) askRoots(ctx context.Context, session *sdk.ServerSession) *sdk.ListRootsResult {
	if known := s.roots.Load(); known != nil {
		return known
	}
	soon, cancel := context.WithTimeout(ctx, rootsWait)
	defer cancel()
	listed, err := session.ListRoots(soon, nil)
	if err != nil {
		listed = &sdk.ListRootsResult{}
	}
	if ctx.Err() == nil {
		s.roots.Store(listed)
	}
	return listed
}

// chooseFolder keeps the current folder if it lies in a root, or if no root exists. Else it takes the first root.
func chooseFolder(current string, roots []*sdk.Root) string {
	var folders []string
	for _, root := range roots {
		if folder := folderOf(root); folder != "" {
			folders = append(folders, folder)
		}
	}
	resolved, _ := filepath.EvalSymlinks(current)
	holdsCurrent := func(folder string) bool {
		below, err := filepath.Rel(folder, resolved)
		return err == nil && filepath.IsLocal(below)
	}
	if len(folders) == 0 || slices.ContainsFunc(folders, holdsCurrent) {
		return current
	}
	return folders[0]
}

// folderOf is "" for a root that is no folder of this machine.
func folderOf(root *sdk.Root) string {
	if root == nil {
		return ""
	}
	address, err := url.Parse(root.URI)
	if err != nil || address.Scheme != "file" {
		return ""
	}
	name := address.Path
	if drive := strings.TrimPrefix(name, "/"); filepath.VolumeName(drive) != "" {
		name = drive
	}
	name, _ = filepath.EvalSymlinks(name)
	if info, err := os.Stat(name); err != nil || !info.IsDir() {
		return ""
	}
	return name
}
