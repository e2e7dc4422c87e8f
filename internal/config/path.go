package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Abs takes a relative path to be in the project's folder.
func (c *Config) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.Dir, filepath.FromSlash(path))
}

// meanings are the places that a path on the command line may mean: from the working directory, or from the project's.
func (c *Config) meanings(typed string) []string {
	here, _ := filepath.Abs(typed) // without a working directory, the project's is left
	return []string{here, c.Abs(typed)}
}

// Exists reports whether a path on the command line names anything.
func (c *Config) Exists(typed string) bool {
	return slices.ContainsFunc(c.meanings(typed), func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	})
}

// Reaches reports whether a path or glob pattern on the command line names a file of the project, or a folder above it.
func (c *Config) Reaches(typed, file string) bool {
	const separator = string(filepath.Separator)
	file = c.Abs(file)
	return slices.ContainsFunc(c.meanings(typed), func(path string) bool {
		matched, _ := filepath.Match(path, file) // a malformed pattern matches nothing
		return matched || path != "" && strings.HasPrefix(file+separator, path+separator)
	})
}
