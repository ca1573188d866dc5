// Release builds Cairn for this system into a versioned archive, with completions, man pages,
// licences and a checksum.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra/doc"

	"cairn/internal/frontend/cli"
	"cairn/internal/project"
)

func main() {
	version := flag.String("version", project.Version(), "the release's version")
	out := flag.String("out", "dist", "the folder for the archive")
	flag.Parse()
	archive, err := release(strings.TrimPrefix(*version, "v"), *out)
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
	fmt.Println(archive)
}

func release(version, out string) (archive string, err error) {
	if version == "" || strings.Trim(strings.ToLower(version), "0123456789abcdefghijklmnopqrstuvwxyz.+-") != "" {
		return "", fmt.Errorf("the version %q is not like 1.2.3", version)
	}
	stage, err := os.MkdirTemp("", "cairn-release-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(stage)
	name := fmt.Sprintf("cairn-%s-%s-%s", version, runtime.GOOS, runtime.GOARCH)
	if err := errors.Join(assemble(filepath.Join(stage, name), version), os.MkdirAll(out, 0o755)); err != nil {
		return "", err
	}
	file, data, err := pack(os.DirFS(stage), name)
	if err != nil {
		return "", err
	}
	archive = filepath.Join(out, file)
	sum := fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(data), file)
	return archive, errors.Join(os.WriteFile(archive, data, 0o644), os.WriteFile(archive+".sha256", sum, 0o644))
}

func goTool(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	return string(out), err
}

func assemble(dir, version string) error {
	in := func(name string) string { return filepath.Join(dir, name) }
	if err := errors.Join(os.MkdirAll(in("completions"), 0o755), os.MkdirAll(in("man/man1"), 0o755)); err != nil {
		return err
	}
	if _, err := goTool("build", "-trimpath", "-ldflags", "-s -w -X cairn/internal/project.version="+version, "-o", dir, "./cmd/cairn"); err != nil {
		return fmt.Errorf("go build: %w; run this from the top of the checkout", err)
	}
	root := cli.Commands()
	return errors.Join(
		root.GenBashCompletionFileV2(in("completions/cairn.bash"), true), root.GenZshCompletionFile(in("completions/_cairn")),
		root.GenFishCompletionFile(in("completions/cairn.fish"), true), root.GenPowerShellCompletionFileWithDesc(in("completions/cairn.ps1")),
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "Cairn " + version, Manual: "Cairn"}, in("man/man1")),
		os.CopyFS(in("docs"), os.DirFS("docs")), copyFiles(dir, "README.md", "ARCHITECTURE.md", "CONTRIBUTING.md", "SECURITY.md", "LICENSE"), copyLicences(in("licenses")),
	)
}

func copyFiles(dir string, files ...string) error {
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err == nil {
			err = errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, filepath.Base(file)), data, 0o644))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// copyLicences carries the notice of Go and of each module that is linked in, as their licences ask.
func copyLicences(dir string) error {
	modules, err := goTool("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", "./cmd/cairn")
	goRoot, unknown := goTool("env", "GOROOT")
	err = errors.Join(err, unknown)
	for line := range strings.Lines(modules + "go " + goRoot) {
		module, source, _ := strings.Cut(strings.TrimSpace(line), " ")
		files, _ := filepath.Glob(filepath.Join(source, "[Ll][Ii][Cc][Ee][Nn]*"))
		err = errors.Join(err, copyFiles(filepath.Join(dir, module), files...))
	}
	return err
}
