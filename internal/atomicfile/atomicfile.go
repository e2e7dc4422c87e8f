// Package atomicfile replaces files so that no reader, and no crash, ever sees half of one.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces or creates a file, with its folders. A file that exists keeps its mode, and a link stays a link.
func Write(path string, content []byte) error {
	path, mode, err := prepare(path)
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".weft-*")
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Chmod(mode), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return nil
}

// prepare gives the file to replace, and the mode that it is to have.
func prepare(path string) (string, fs.FileMode, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return path, 0o644, os.MkdirAll(filepath.Dir(path), 0o755)
	case err != nil:
		return "", 0, err
	case info.Mode()&fs.ModeSymlink == 0:
		return path, info.Mode().Perm(), nil
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return "", 0, err
	}
	return prepare(path)
}
