package seed

import (
	"bufio"
	"io"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/relation"
)

// The layout of a file is found from its first rows.
const (
	sampleRows     = 30
	maxSampleBytes = 1 << 20
)

// layout is where a file's table starts, and how it is written.
type layout struct {
	syntax
	guessed bool // the delimiter was not given
	header  row
	body    []row // the first rows under it
}

type row struct {
	cells []string
	line  int
	spans int // lines
}

// findLayout tries each delimiter, and takes the one under which the most rows fit a header.
func findLayout(file source, settings Settings, declared []relation.Column) (layout, error) {
	base, err := newSyntax(settings)
	if err != nil {
		return layout{}, file.errorf(0, "%v", err)
	}
	sample, err := readSample(file, settings.Encoding)
	if err != nil {
		return layout{}, err
	}
	delimiters := []string{",", ";", "\t", "|"}
	first, rest, _ := strings.Cut(sample, "\n")
	if given, found := strings.CutPrefix(strings.Trim(first, "\"\r"), "sep="); found && given != "" { // as Excel writes it
		delimiters, sample = []string{given[:1]}, "\n"+rest
	}
	if settings.Delimiter != "" {
		delimiters = []string{settings.Delimiter}
	}

	best, bestScore := layout{}, -1
	for i, delimiter := range delimiters {
		if i > 0 && !strings.Contains(sample, delimiter) {
			continue
		}
		candidate := layout{syntax: base.withDelimiter(delimiter), guessed: settings.Delimiter == ""}
		if score := candidate.fit(sample, declared); score > bestScore {
			best, bestScore = candidate, score
		}
	}
	if best.header.line == 0 {
		return best, best.whyNoHeader(file, sample)
	}
	return best, nil
}

func readSample(file source, encoding string) (string, error) {
	var sample strings.Builder
	err := file.read(encoding, func(input io.Reader) error {
		lines := bufio.NewReader(io.LimitReader(input, maxSampleBytes))
		for rows := 0; rows < sampleRows; {
			line, err := lines.ReadString('\n')
			if sample.WriteString(line); err == io.EOF {
				return nil
			} else if err != nil {
				return err
			}
			if strings.Trim(line, " ,;\t|\r\n") != "" {
				rows++
			}
		}
		return nil
	})
	return sample.String(), err
}

func (l *layout) whyNoHeader(file source, sample string) error {
	s := scanner{syntax: l.syntax, text: sample}
	if err := s.next(); err != io.EOF && err != nil {
		return file.errorf(s.line, "%v", err)
	}
	return file.errorf(0, "the file is empty; a seed needs at least a row of column names")
}

// fit finds the header under the layout's syntax, and scores how well the sample suits it.
func (l *layout) fit(sample string, declared []relation.Column) (score int) {
	rows := l.scanSample(sample)
	if len(rows) == 0 {
		return 0
	}
	at := slices.IndexFunc(rows, func(r row) bool { return namesAll(r.cells, declared) })
	if at >= 0 {
		score = sampleRows
	} else {
		at = skipTitles(rows)
	}
	l.header, l.body = rows[at], rows[at+1:]
	if !l.skipSpace && isSpaced(l.header.cells) {
		l.skipSpace = true
		return l.fit(sample, declared)
	}
	if len(l.header.cells) > 1 {
		for _, r := range rows[at:] {
			if len(r.cells) >= len(l.header.cells) && allBlank(r.cells[len(l.header.cells):]) {
				score++
			}
		}
	}
	return score
}

// scanSample gives the rows up to the first faulty one, which the full pass reports.
func (l *layout) scanSample(sample string) (rows []row) {
	s := scanner{syntax: l.syntax, text: sample}
	for len(rows) < sampleRows && s.next() == nil {
		rows = append(rows, row{slices.Clone(s.cells), s.line, s.lines + 1 - s.line})
	}
	return rows
}

// isSpaced reports whether a space follows every delimiter, as in files typed by hand.
func isSpaced(cells []string) bool {
	return len(cells) > 1 && !slices.ContainsFunc(cells[1:], func(cell string) bool { return !strings.HasPrefix(cell, " ") })
}

// skipTitles gives the position of the header. It is the first row unless there is good evidence against that, because
// a header taken for a title loses a row silently, while a title taken for a header is refused.
func skipTitles(rows []row) int {
	width := usualFill(rows)
	hasIndex := slices.ContainsFunc(rows, func(r row) bool { return !isBlank(r.cells[0]) }) // pandas leaves it unnamed
	at := slices.IndexFunc(rows, func(r row) bool {
		return filled(r) >= width || hasIndex && isBlank(r.cells[0]) && filled(r) == width-1
	})
	for at+1 < len(rows) && isSetApart(rows[at], rows[at+1]) && filled(rows[at+1]) >= width && headsNumbers(rows[at+1:]) {
		at++
	}
	if at == 0 {
		return 0
	}
	title, header := rows[at-1], rows[at]
	isPhrase := filled(title) == 1 && (len(title.cells) > 1 || strings.Contains(title.cells[0], " ") && !isSpaced(header.cells))
	if allWords(header.cells) && (isSetApart(title, header) || isPhrase || headsNumbers(rows[at:])) {
		return at
	}
	return 0
}

// usualFill gives the most cells that are filled in the rows of the most common length. Later rows win a tie.
func usualFill(rows []row) (width int) {
	counts, usual := map[int]int{}, 0
	for _, r := range rows {
		if counts[len(r.cells)]++; counts[len(r.cells)] >= counts[usual] {
			usual = len(r.cells)
		}
	}
	for _, r := range rows {
		if len(r.cells) == usual {
			width = max(width, filled(r))
		}
	}
	return width
}

func filled(r row) (count int) {
	for _, cell := range r.cells {
		if !isBlank(cell) {
			count++
		}
	}
	return count
}

func isSetApart(title, next row) bool {
	return next.line > title.line+title.spans || strings.HasPrefix(title.cells[0], "# ")
}

// headsNumbers reports whether the first row is words, with nothing but numbers or dates under one of them.
func headsNumbers(rows []row) bool {
	if len(rows) < 2 || !allWords(rows[0].cells) {
		return false
	}
	for i, name := range rows[0].cells {
		if !isBlank(name) && !slices.ContainsFunc(rows[1:], func(r row) bool { return i >= len(r.cells) || !isFigure(r.cells[i]) }) {
			return true
		}
	}
	return false
}

func allWords(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return isFigure(cell) || isNullWord(strings.TrimSpace(cell)) })
}

// isFigure reports whether a cell looks like a number or a date.
func isFigure(cell string) bool {
	return strings.ContainsAny(cell, digits) && strings.Trim(cell, digits+" +-.,:/") == ""
}
