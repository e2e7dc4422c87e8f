package config

import (
	"regexp"
	"strings"
	"sync"

	"github.com/weftsql/weft/internal/diag"
)

// place is where a key or a value was written: bytes of a file, or an environment variable, which has no text.
type place struct {
	file       *diag.File
	start, end int
	line       int // counted from 1
}

// errorf reports a fault here. Any value may be a secret, even under a misspelt key, so the excerpt stops after the
// faulty text and shows only the keys before it.
func (p place) errorf(format string, args ...any) *diag.Error {
	if p.file == nil {
		return diag.File{Path: projectFile}.Errorf(0, 0, format, args...)
	}
	text := p.file.Text
	lineStart := strings.LastIndexByte(text[:p.start], '\n') + 1
	shown := strings.Repeat("\n", strings.Count(text[:lineStart], "\n")) + hideValues(text[lineStart:p.start])
	return diag.File{Path: p.file.Path, Text: shown + text[p.start:p.end]}.Errorf(len(shown), len(shown)+p.end-p.start, format, args...)
}

// hidden is the same place with its own text masked too.
func (p place) hidden() place {
	if p.file == nil || p.file.Text == "" {
		return p
	}
	const mask = "***"
	return place{&diag.File{Path: p.file.Path, Text: p.file.Text[:p.start] + mask}, p.start, p.start + len(mask), p.line}
}

var wordPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([\w.-]+:|-)\s|"(?:[^"\\]|\\.)*"?|'[^']*'?|[^\s{}\[\],]+`)
})

func hideValues(line string) string {
	return wordPattern().ReplaceAllStringFunc(line, func(word string) string {
		if isKey := !strings.ContainsAny(word, `"'`) && strings.TrimSpace(word) != word; isKey {
			return word
		}
		return strings.Repeat("*", len([]rune(word)))
	})
}
