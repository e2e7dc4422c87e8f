package unittest

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/diag"
)

// Selection chooses tests. The zero value chooses all.
type Selection struct {
	// Targets are files, folders or glob patterns, from the working directory or the project's. ::name may follow.
	Targets []string
	// Patterns are parts of a test's name or path, or glob patterns for them. One must match.
	Patterns []string
}

// Find reads the selected tests of the projects. A target or pattern that selects nothing is an error.
func (s Selection) Find(projects []*config.Config) ([]*Test, error) {
	var tests []*Test
	var errs []error
	for _, project := range projects {
		paths, err := files(project)
		if len(s.Targets) > 0 {
			paths = slices.DeleteFunc(paths, func(path string) bool {
				return !slices.ContainsFunc(s.Targets, func(target string) bool { return reaches(target, project, path) })
			})
		}
		read, readErr := readFiles(project, paths)
		tests, errs = append(tests, read...), append(errs, err, readErr)
	}
	if err := diag.Join(errs...); err != nil {
		return nil, err
	}
	return s.among(tests)
}

// FindIn is [Selection.Find] for test files that are not on disk.
func (s Selection) FindIn(project *config.Config, files []diag.File) (tests []*Test, err error) {
	for _, file := range files {
		document, err := config.ParseYAML(file)
		if err != nil {
			return nil, err
		}
		read, err := readTests(project, document)
		if err != nil {
			return nil, err
		}
		tests = append(tests, read...)
	}
	return s.among(tests)
}

func (s Selection) among(tests []*Test) ([]*Test, error) {
	tests, err := keep(tests, s.Targets, (*Test).isTarget)
	if err != nil {
		return nil, err
	}
	return keep(tests, s.Patterns, (*Test).matches)
}

// keep gives the tests that one of the terms selects, or all if there are no terms.
func keep(tests []*Test, terms []string, selects func(*Test, string) bool) ([]*Test, error) {
	if len(terms) == 0 {
		return tests, nil
	}
	kept := map[*Test]bool{}
	for _, term := range terms {
		found := false
		for _, t := range tests {
			if selects(t, term) {
				kept[t], found = true, true
			}
		}
		if !found {
			return nil, nothingSelected(tests, term)
		}
	}
	return slices.DeleteFunc(tests, func(t *Test) bool { return !kept[t] }), nil
}

func nothingSelected(tests []*Test, term string) error {
	var names []string
	for _, t := range tests {
		names = append(names, t.Name)
	}
	if near := diag.Nearest(term[strings.LastIndexByte(term, ':')+1:], names); near != "" {
		return fmt.Errorf("no test matches %s: did you mean %s?", term, near)
	}
	return fmt.Errorf("no test matches %s", term)
}

func (t *Test) isTarget(target string) bool {
	_, name, named := strings.Cut(target, "::")
	return (!named || name == t.Name) && reaches(target, t.project, t.Path)
}

func reaches(target string, project *config.Config, file string) bool {
	target, _, _ = strings.Cut(target, "::")
	return project.Reaches(target, file)
}

func (t *Test) matches(pattern string) bool {
	for _, text := range []string{t.Name, path.Base(t.Path), t.Path + "::" + t.Name} {
		if matched, _ := path.Match(pattern, text); matched || strings.Contains(text, pattern) {
			return true
		}
	}
	return false
}
