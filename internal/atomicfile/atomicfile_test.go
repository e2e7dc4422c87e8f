package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteKeepsModeAndLink(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "new", "file"), filepath.Join(dir, "link")
	if err := errors.Join(Write(file, []byte("one")), os.Chmod(file, 0o640), os.Symlink(file, link), Write(link, []byte("two"))); err != nil {
		t.Fatal(err)
	}
	content, readErr := os.ReadFile(file)
	info, statErr := os.Stat(file)
	entries, listErr := os.ReadDir(filepath.Dir(file))
	if err := errors.Join(readErr, statErr, listErr); err != nil {
		t.Fatal(err)
	}
	if string(content) != "two" || info.Mode() != 0o640 || len(entries) != 1 {
		t.Errorf("got %q with the mode %v, among %d files", content, info.Mode(), len(entries))
	}
}
