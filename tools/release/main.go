// Release builds Cairn into a versioned archive for each system, with completions, man pages, licences and a checksum.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra/doc"

	"cairn/internal/frontend/cli"
	"cairn/internal/project"
)

func main() {
	version := flag.String("version", project.Version(), "the release's version")
	out := flag.String("out", "dist", "the folder for the archives")
	names := flag.String("targets", host.String(), `systems with commas between them, or "all"`)
	flag.Parse()
	targets, err := parseTargets(*names)
	for i := 0; err == nil && i < len(targets); i++ {
		var archive string
		if archive, err = release(targets[i], strings.TrimPrefix(*version, "v"), *out); err == nil {
			fmt.Println(archive)
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(t target, version, out string) (archive string, err error) {
	if version == "" || strings.Trim(strings.ToLower(version), "0123456789abcdefghijklmnopqrstuvwxyz.+-") != "" {
		return "", fmt.Errorf("the version %q is not like 1.2.3", version)
	}
	stage, err := os.MkdirTemp("", "cairn-release-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(stage)
	name := fmt.Sprintf("cairn-%s-%s-%s", version, t.os, t.arch)
	if err := errors.Join(assemble(t, filepath.Join(stage, name), version), os.MkdirAll(out, 0o755)); err != nil {
		return "", err
	}
	file, data, err := pack(os.DirFS(stage), name, t.os)
	if err != nil {
		return "", err
	}
	archive = filepath.Join(out, file)
	sum := fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(data), file)
	return archive, errors.Join(os.WriteFile(archive, data, 0o644), os.WriteFile(archive+".sha256", sum, 0o644))
}

func assemble(t target, dir, version string) error {
	in := func(name string) string { return filepath.Join(dir, name) }
	if err := errors.Join(os.MkdirAll(in("completions"), 0o755), os.MkdirAll(in("man/man1"), 0o755)); err != nil {
		return err
	}
	if err := t.build(dir, version); err != nil {
		return err
	}
	root := cli.Commands()
	header := &doc.GenManHeader{Section: "1", Source: "Cairn " + version, Manual: "Cairn"}
	return errors.Join(
		root.GenBashCompletionFileV2(in("completions/cairn.bash"), true),
		root.GenZshCompletionFile(in("completions/_cairn")),
		root.GenFishCompletionFile(in("completions/cairn.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(in("completions/cairn.ps1")),
		doc.GenManTree(root, header, in("man/man1")),
		os.CopyFS(in("docs"), os.DirFS("docs")),
		copyFiles(dir, "README.md", "ARCHITECTURE.md", "CONTRIBUTING.md", "SECURITY.md", "LICENSE"),
		writeLicences(t, in("licenses")),
	)
}

func writeFile(file string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o644)
}

func copyFiles(dir string, files ...string) error {
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err == nil {
			err = writeFile(filepath.Join(dir, filepath.Base(file)), data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
