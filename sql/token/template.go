package token

import (
	"regexp"
	"strings"
	"sync"

	"github.com/weftsql/weft/sql/dialect"
)

// atSign reads a macro or a variable of the engine, and reports false for an operator.
func (s *scanner) atSign() bool {
	next := s.at(s.pos + 1)
	switch {
	case s.templates && next == '\'':
		s.string(MacroString, s.pos+1, s.dialect.Escapes)
	case s.templates && s.startsMacro(s.pos):
		if end := s.macroIdentEnd(s.pos); end == s.wordEnd(s.pos+1) {
			s.emit(Macro, end, s.text[s.pos+1:end])
		} else {
			s.emitText(MacroIdent, end)
		}
	case !s.dialect.Has(dialect.AtParams):
		return false
	case (next == '`' || next == '\'' || next == '"') && !s.dialect.Has(dialect.Stages):
		s.string(Literal, s.pos+1, s.dialect.Escapes)
	case next == '@':
		s.emitText(Param, s.wordEnd(s.pos+2))
	default:
		s.emitText(Param, s.wordEnd(s.pos+1))
	}
	return true
}

// startsMacro reports whether @name or @{name} is at i.
func (s *scanner) startsMacro(i int) bool {
	if s.at(i) != '@' {
		return false
	}
	return isLetter(s.at(i+1)) || s.at(i+1) == '{' && isLetter(s.at(i+2)) && s.at(s.wordEnd(i+2)) == '}'
}

func (s *scanner) macroIdentEnd(i int) int {
	for s.startsMacro(i) {
		if s.at(i+1) == '{' {
			i = s.wordEnd(i + 2)
		}
		i = s.wordEnd(i + 1)
	}
	return i
}

// jinja reads a whole block as one token, since a template need not be made of SQL's tokens.
func (s *scanner) jinja(end int) bool {
	const closer = "JINJA_END"
	opener := s.upper[s.pos:end]
	if opener != "JINJA_QUERY_BEGIN" && opener != "JINJA_STATEMENT_BEGIN" {
		return false
	}
	length := strings.Index(s.upper[end:], closer)
	if length < 0 {
		s.fail(s.pos, end, "this block has no "+closer)
		return true
	}
	body := strings.TrimPrefix(strings.TrimSpace(s.text[end:end+length]), ";")
	s.emit(Jinja, end+length+len(closer), s.UnixLines(strings.TrimSpace(body))).Upper = opener
	return true
}

// UnixLines puts LF for CRLF in a piece of the text, if that was scanned as a project's file.
func (l *List) UnixLines(piece string) string {
	if l.templates && strings.Contains(piece, "\r\n") {
		return crlf().ReplaceAllLiteralString(piece, "\n")
	}
	return piece
}

var crlf = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\r+\n") })
