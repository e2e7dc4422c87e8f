package load

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/diag"
)

// projectFiles are paths from the project's folder, with forward slashes.
type projectFiles struct {
	models, audits, macros, metrics, external, python []string
}

func listFiles(cfg *config.Config) (files projectFiles, err error) {
	folders := map[string]map[string]*[]string{
		"models":           {".sql": &files.models, ".py": &files.python},
		"macros":           {".sql": &files.macros, ".py": &files.python},
		"signals":          {".py": &files.python},
		"materializations": {".py": &files.python},
		"audits":           {".sql": &files.audits},
		"metrics":          {".sql": &files.metrics},
		"external_models":  {".yaml": &files.external, ".yml": &files.external},
	}
	if name, exists := externalFile(cfg.Dir); exists {
		files.external = append(files.external, name)
	}
	for folder, lists := range folders {
		names, listErr := List(cfg, folder)
		err = errors.Join(err, listErr)
		for _, name := range names {
			if list := lists[strings.ToLower(path.Ext(name))]; list != nil {
				*list = append(*list, name)
			}
		}
	}
	return files, err
}

// List gives the files under one of a project's folders, but for those that it ignores. The folder need not exist.
// The paths start in the project's folder, and have forward slashes.
func List(cfg *config.Config, folder string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(cfg.Dir), folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == folder && errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case entry.Name()[0] == '.' || isIgnored(name, cfg.IgnorePatterns): // editors and notebooks leave hidden copies
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir():
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

func externalFile(dir string) (name string, exists bool) {
	names := []string{"external_models.yaml", "schema.yaml"}
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return name, true
		}
	}
	return names[0], false
}

// ExternalFile reads a project's main list of external models, which is empty if there is none.
func ExternalFile(dir string) (diag.File, error) {
	name, exists := externalFile(dir)
	if !exists {
		return diag.File{Path: name}, nil
	}
	return ReadFile(dir, name)
}

// isIgnored reports whether the end of a path matches any of the patterns.
func isIgnored(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return matches(strings.Split("**/"+path.Clean(filepath.ToSlash(pattern)), "/"), strings.Split(name, "/"))
	})
}

func matches(pattern, parts []string) bool {
	switch {
	case len(pattern) == 0:
		return len(parts) == 0
	case pattern[0] == "**":
		return matches(pattern[1:], parts) || len(parts) > 0 && matches(pattern, parts[1:])
	case len(parts) == 0:
		return false
	}
	same, _ := path.Match(pattern[0], parts[0]) // a malformed pattern matches nothing
	return same && matches(pattern[1:], parts[1:])
}

// ReadFile gives the same text however an editor marked its encoding and ended its lines.
func ReadFile(dir, name string) (diag.File, error) {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return diag.File{}, err
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n")
	if !utf8.ValidString(text) {
		file := diag.File{Path: name, Text: strings.ToValidUTF8(text, "\uFFFD")}
		at := strings.IndexRune(text, utf8.RuneError)
		return file, file.Errorf(at, at, "the file is not UTF-8").WithHint("save it with the encoding UTF-8")
	}
	return diag.File{Path: name, Text: text}, nil
}
