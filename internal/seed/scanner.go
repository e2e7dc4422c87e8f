package seed

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

const (
	chunkBytes  = 256 << 10
	maxRowBytes = 32 << 20
)

var (
	errOpenQuote  = errors.New("a quote opens in this row and never closes")
	errAfterQuote = errors.New(`text follows a closing quote; write a quote inside a cell as "", or set escapechar in csv_settings`)
	errEncoding   = errors.New("this row is not UTF-8 text; save the file as UTF-8, or set encoding in csv_settings, such as 'cp1252'")
	errNUL        = errors.New("this row holds a NUL character; remove it, or if the file is UTF-16, set encoding in csv_settings")
	errLongRow    = fmt.Errorf("this row is longer than %d MB; is a quote left open?", maxRowBytes>>20)
)

// scanner cuts text into rows of cells. Unlike encoding/csv it has all of csv_settings, and allocates once per chunk.
type scanner struct {
	syntax
	input io.Reader // nil when text is all that is left
	text  string
	cells []string // of the current row
	line  int      // where the current row starts
	lines int      // how many have been read

	keepEmpty bool // a row of nothing but delimiters is not blank
}

// next moves to the next row that is not blank, or returns io.EOF.
func (s *scanner) next() error {
	for {
		s.line = s.lines + 1
		size, err := s.scanRow()
		if size == len(s.text) && s.input != nil { // the row may go on
			if err := s.fill(); err != nil {
				return err
			}
			continue
		}
		if s.text == "" {
			return io.EOF
		}
		row := s.text[:size]
		s.text, s.lines = s.text[size:], s.lines+max(strings.Count(row, "\n"), 1)
		switch {
		case !utf8.ValidString(row):
			return errEncoding
		case strings.IndexByte(row, 0) >= 0:
			return errNUL
		case err != nil || !allBlank(s.cells) || s.keepEmpty && len(s.cells) > 1:
			return err
		}
	}
}

func (s *scanner) fill() error {
	if len(s.text) >= maxRowBytes {
		return errLongRow
	}
	var text strings.Builder
	more := max(chunkBytes, len(s.text))
	text.Grow(len(s.text) + more)
	text.WriteString(s.text)
	_, err := io.CopyN(&text, s.input, int64(more))
	if s.text = text.String(); err == io.EOF {
		s.input, err = nil, nil
	}
	return err
}

// scanRow sets cells from the start of text, and gives the bytes that they take, the line's end included.
func (s *scanner) scanRow() (size int, err error) {
	if s.pattern != nil {
		return s.splitLine(), nil
	}
	s.cells = s.cells[:0]
	for at := 0; ; at += len(s.delimiter) {
		for s.skipSpace && at < len(s.text) && s.text[at] == ' ' {
			at++
		}
		var cell string
		if at < len(s.text) && s.text[at] == s.quote {
			cell, at, err = s.quotedCell(at + 1)
		} else {
			cell, at = s.bareCell(at)
		}
		s.cells = append(s.cells, cell)
		if err != nil || at == len(s.text) || s.isLineEnd(s.text[at]) {
			return s.afterLineEnd(at), err
		}
	}
}

func (s *scanner) afterLineEnd(at int) int {
	if strings.HasPrefix(s.text[at:], "\r\n") {
		return at + 2
	}
	return min(at+1, len(s.text))
}

func (s *scanner) endsCell(at int) bool {
	if at == len(s.text) {
		return true
	}
	b := s.text[at]
	return b == s.delimiter[0] && (len(s.delimiter) == 1 || strings.HasPrefix(s.text[at:], s.delimiter)) || s.isLineEnd(b)
}

func (s *scanner) bareCell(start int) (cell string, end int) {
	text, escaped := s.text, false
	for end = start; ; end++ {
		for end < len(text) && !s.stops[text[end]] {
			end++
		}
		if s.endsCell(end) {
			break
		}
		if text[end] == s.escape && end+1 < len(text) {
			escaped = true
			end++
		}
	}
	if escaped {
		return s.unescape(text[start:end], s.escape), end
	}
	return text[start:end], end
}

func (s *scanner) quotedCell(start int) (cell string, end int, err error) {
	text, escaped := s.text, false
	for end = start; end < len(text); end++ {
		switch b := text[end]; {
		case b == s.escape && b != 0, b == s.quote && s.doubleQuote && end+1 < len(text) && text[end+1] == b:
			escaped = true
			end++
		case b == s.quote:
			if cell = text[start:end]; escaped {
				cell = s.unescape(cell, s.quote)
			}
			for end++; !s.endsCell(end); end++ {
				if text[end] != ' ' {
					return cell, s.lineEndFrom(end), errAfterQuote
				}
			}
			return strings.ReplaceAll(cell, "\r\n", "\n"), end, nil
		}
	}
	return "", len(text), errOpenQuote
}

// unescape drops each escape character or mark, and keeps the byte after it.
func (s *scanner) unescape(cell string, mark byte) string {
	plain := make([]byte, 0, len(cell))
	for i := 0; i < len(cell); i++ {
		if (cell[i] == mark || cell[i] == s.escape) && i+1 < len(cell) {
			i++
		}
		plain = append(plain, cell[i])
	}
	return string(plain)
}

func (s *scanner) lineEndFrom(at int) int {
	if length := strings.IndexAny(s.text[at:], s.lineEnds); length >= 0 {
		return at + length
	}
	return len(s.text)
}

// splitLine is scanRow for a regular expression. As in pandas, quotes then protect nothing.
func (s *scanner) splitLine() (size int) {
	end := s.lineEndFrom(0)
	s.cells = s.pattern.Split(strings.TrimSpace(s.text[:end]), -1)
	return s.afterLineEnd(end)
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

func allBlank(cells []string) bool {
	for _, cell := range cells {
		if !isBlank(cell) {
			return false
		}
	}
	return true
}
