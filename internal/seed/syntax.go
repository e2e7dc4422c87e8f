package seed

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// syntax is how a file marks its cells and rows.
type syntax struct {
	delimiter   string
	pattern     *regexp.Regexp // set when the delimiter is a regular expression
	quote       byte
	escape      byte // 0 for none
	doubleQuote bool
	skipSpace   bool
	lineEnds    string    // any of these ends a row
	stops       [256]bool // the bytes that may end an unquoted cell
}

func newSyntax(settings Settings) (syntax, error) {
	s := syntax{
		quote:       cmp.Or(settings.QuoteChar, `"`)[0],
		doubleQuote: settings.DoubleQuote == nil || *settings.DoubleQuote,
		skipSpace:   settings.SkipInitialSpace,
		lineEnds:    "\r\n",
	}
	if settings.EscapeChar != "" && settings.EscapeChar[0] != s.quote {
		s.escape = settings.EscapeChar[0]
	}
	if end := strings.NewReplacer(`\r`, "", `\n`, "", "\r", "", "\n", "").Replace(settings.LineTerminator); end != "" {
		s.lineEnds = end
	}
	switch {
	case len(settings.QuoteChar) > 1 || len(settings.EscapeChar) > 1 && settings.EscapeChar != `\\`:
		return s, fmt.Errorf("quotechar and escapechar in csv_settings must each be one ASCII character")
	case s.lineEnds != "\r\n" && len(s.lineEnds) > 1:
		return s, fmt.Errorf("lineterminator in csv_settings must be one ASCII character")
	}
	return s.withDelimiter(cmp.Or(settings.Delimiter, ",")), nil
}

// withDelimiter takes, as pandas does, more than one character for a regular expression, where they make one.
func (s syntax) withDelimiter(delimiter string) syntax {
	s.delimiter, s.pattern, s.stops = delimiter, nil, [256]bool{}
	if len(delimiter) > 1 {
		if pattern, err := regexp.Compile(delimiter); err == nil && !pattern.MatchString("") {
			if literal, complete := pattern.LiteralPrefix(); complete {
				s.delimiter = literal
			} else {
				s.pattern = pattern
			}
		}
	}
	for _, stop := range []byte(s.lineEnds) {
		s.stops[stop] = true
	}
	s.stops[s.delimiter[0]] = true
	s.stops[s.escape] = s.escape != 0
	return s
}

func (s *syntax) isLineEnd(b byte) bool {
	return b == s.lineEnds[0] || b == s.lineEnds[len(s.lineEnds)-1]
}
