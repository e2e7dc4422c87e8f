// Package starter writes a new project.
package starter

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

//go:embed all:project connections
var files embed.FS

var folders = []string{"audits", "macros", "models", "seeds", "tests"}

// Engines lists the engines that a project can be started for.
func Engines() (names []string) {
	entries, _ := files.ReadDir("connections")
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".yaml"))
	}
	return names
}

// Write starts a project in dir, with example models unless it is to be empty. It overwrites nothing.
func Write(dir, engine string, empty bool) error {
	settings, err := files.ReadFile("connections/" + engine + ".yaml")
	if err != nil {
		return fmt.Errorf("there is no engine %s: choose one of %s", engine, strings.Join(Engines(), ", "))
	}
	contents := map[string][]byte{"config.yaml": settings}
	if !empty {
		err = fs.WalkDir(files, "project", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				contents[strings.TrimPrefix(path, "project/")], err = files.ReadFile(path)
			}
			return err
		})
	}
	for _, name := range []string{"config.yml", "config.py"} {
		err = errors.Join(err, absent(dir, name))
	}
	for name := range contents {
		err = errors.Join(err, absent(dir, name))
	}
	if err != nil {
		return err
	}
	for _, folder := range folders {
		err = errors.Join(err, os.MkdirAll(filepath.Join(dir, folder), 0o777))
	}
	for name, content := range contents {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o666))
	}
	return err
}

func absent(dir, name string) error {
	if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
		return fmt.Errorf("%s already exists, so nothing was written", filepath.Join(dir, name))
	}
	return nil
}
