package builtin

import (
	"cmp"
	"errors"
	"slices"
	"unicode"

	"github.com/weftsql/weft/internal/jinja/value"
)

// wrapper breaks lines as Python's textwrap does.
type wrapper struct {
	width                    int
	breakWords, breakHyphens bool
}

func wordWrap(v value.Value, args value.Args) (value.Value, error) {
	w, newline := wrapper{79, true, true}, "\n"
	err := args.Unpack("width? break_long_words? wrapstring? break_on_hyphens?",
		&w.width, &w.breakWords, &newline, &w.breakHyphens)
	var s string
	if err := cmp.Or(store(v, &s), err); err != nil {
		return nil, err
	}
	if w.width < 1 {
		return nil, errors.New("the width must be at least 1")
	}
	paragraphs, err := value.Lines(s, false)
	if err != nil {
		return nil, err
	}
	var lines []string
	for _, paragraph := range paragraphs {
		wrapped := w.wrap(w.chunks([]rune(paragraph)))
		if wrapped == nil {
			wrapped = []string{""}
		}
		lines = append(lines, wrapped...)
	}
	return value.Join(value.Strings(lines).Values, newline)
}

// chunks cuts a line into words and runs of white space.
func (w wrapper) chunks(line []rune) (chunks [][]rune) {
	letters := func(at int) bool {
		return at >= 0 && at+1 < len(line) && unicode.IsLetter(line[at]) && unicode.IsLetter(line[at+1])
	}
	start := 0
	for i := 1; i <= len(line); i++ {
		if i == len(line) || unicode.IsSpace(line[i]) != unicode.IsSpace(line[i-1]) ||
			w.breakHyphens && line[i-1] == '-' && letters(i-3) && letters(i) {
			chunks, start = append(chunks, line[start:i]), i
		}
	}
	return chunks
}

func (w wrapper) wrap(chunks [][]rune) (lines []string) {
	blank := func(chunk []rune) bool { return len(chunk) == 0 || unicode.IsSpace(chunk[0]) }
	for len(chunks) > 0 {
		if len(lines) > 0 && blank(chunks[0]) {
			chunks = chunks[1:]
		}
		var line [][]rune
		room := w.width
		for ; len(chunks) > 0 && len(chunks[0]) <= room; chunks = chunks[1:] {
			line, room = append(line, chunks[0]), room-len(chunks[0])
		}
		if len(chunks) > 0 && len(chunks[0]) > w.width {
			if w.breakWords {
				line, chunks[0] = append(line, chunks[0][:room]), chunks[0][room:]
			} else if line == nil {
				line, chunks = chunks[:1], chunks[1:]
			}
		}
		if n := len(line); n > 0 && blank(line[n-1]) {
			line = line[:n-1]
		}
		if len(line) > 0 {
			lines = append(lines, string(slices.Concat(line...)))
		}
	}
	return lines
}
