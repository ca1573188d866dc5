package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
)

// pack archives a tree in the form that a system opens without another program.
func pack(tree fs.FS, name, system string) (file string, data []byte, err error) {
	var out bytes.Buffer
	if system == "windows" {
		archive := zip.NewWriter(&out)
		err = errors.Join(archive.AddFS(tree), archive.Close())
		return name + ".zip", out.Bytes(), err
	}
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	err = errors.Join(archive.AddFS(tree), archive.Close(), compressed.Close())
	return name + ".tar.gz", out.Bytes(), err
}
