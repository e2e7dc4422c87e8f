package token

import (
	"strconv"
	"strings"

	"github.com/weftsql/weft/sql/dialect"
)

// prefixedString reads a string with a prefix such as E or N that ends at quote, if the word is one.
func (s *scanner) prefixedString(quote int) bool {
	prefix, d := s.upper[s.pos:quote], s.dialect
	if prefix == "U" && (strings.HasPrefix(s.text[quote:], "&'") || strings.HasPrefix(s.text[quote:], `&"`)) {
		s.string(Literal, quote+1, dialect.Escapes{})
		return true
	}
	if c := s.text[quote]; c != '\'' && strings.IndexByte(d.StringQuotes, c) < 0 {
		return false
	}
	switch {
	case prefix == "N":
		s.string(National, quote, d.Escapes)
	case prefix == "X", prefix == "B", d.Has(dialect.RawStrings) && (prefix == "RB" || prefix == "BR"):
		s.string(Literal, quote, d.Escapes)
	case prefix == "E" && d.Has(dialect.EscapeStrings):
		s.string(String, quote, dialect.Escapes{Letters: "bfnrtoXuU"})
	case prefix == "R" && d.Has(dialect.RawStrings):
		s.string(RawString, quote, dialect.Escapes{})
	default:
		return false
	}
	return true
}

// string reads the string whose opening quote is at i.
func (s *scanner) string(kind Kind, i int, escapes dialect.Escapes) {
	q := quoting{closer: s.text[i : i+1], escapes: escapes, doubled: !s.dialect.Has(dialect.NoDoubledQuotes)}
	if s.dialect.Has(dialect.TripleQuotes) {
		if s.at(i+1) == s.text[i] && s.at(i+2) == s.text[i] {
			q.closer = s.text[i : i+3]
		}
		if kind == RawString { // there a backslash stays, and yet keeps a quote from closing the string
			q.verbatim = true
		}
	}
	s.quoted(kind, i+len(q.closer), q, "this string is never closed")
}

func (s *scanner) quotedIdent() {
	q := quoting{closer: s.text[s.pos : s.pos+1], doubled: true}
	if q.closer == "[" {
		q.closer = "]"
	}
	if s.dialect.Has(dialect.IdentEscapes) {
		q.escapes = s.dialect.Escapes
	}
	s.quoted(Quoted, s.pos+1, q, "this quoted name is never closed")
}

// quoting is how a quoted text ends and is escaped.
type quoting struct {
	closer   string
	escapes  dialect.Escapes
	doubled  bool // the closer twice stands for itself
	verbatim bool // a backslash and the next character stand for themselves
}

func (s *scanner) quoted(kind Kind, start int, q quoting, unclosed string) {
	backslashes, plain := q.escapes.Letters != "", true
	for i := start; i < len(s.text); i++ {
		switch c := s.text[i]; {
		case c == '\\' && (backslashes || q.verbatim):
			i, plain = i+1, q.verbatim
		case c != q.closer[0] || !strings.HasPrefix(s.text[i:], q.closer):
		case q.doubled && s.at(i+1) == c:
			i, plain = i+1, false
		case kind == Literal:
			s.emitText(kind, i+len(q.closer))
			return
		default:
			value := s.UnixLines(s.text[start:i])
			if !plain {
				value = q.unescape(value)
			}
			s.emit(kind, i+len(q.closer), value)
			return
		}
	}
	s.fail(s.pos, start, unclosed)
}

func (q quoting) unescape(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' && q.escapes.Letters != "" {
			i += writeEscape(&out, text[i+1:], q.escapes)
			continue
		}
		out.WriteByte(c)
		if q.doubled && c == q.closer[0] {
			i++
		}
	}
	return out.String()
}

// writeEscape writes what the text after a backslash stands for, and gives how many bytes of it were used.
func writeEscape(out *strings.Builder, text string, escapes dialect.Escapes) int {
	const letters, meanings = "0abefnrtvZ", "\x00\a\b\x1b\f\n\r\t\v\x1a"
	if used := writeNumericEscape(out, text, escapes.Letters); used > 0 {
		return used
	}
	c := text[0]
	if i := strings.IndexByte(letters, c); i >= 0 && strings.IndexByte(escapes.Letters, c) >= 0 {
		out.WriteByte(meanings[i])
		return 1
	}
	if escapes.Kept == "*" && strings.IndexByte("\\'\"`", c) < 0 || strings.IndexByte(escapes.Kept, c) >= 0 {
		out.WriteByte('\\')
	}
	out.WriteByte(c)
	return 1
}

func writeNumericEscape(out *strings.Builder, text, letters string) int {
	bytes := strings.Contains(letters, "X")
	letter, from, to, base := text[:1], 1, 0, 16
	switch {
	case letter == "x" && bytes:
		letter, to = "X", 3
	case letter == "x":
		to = 3
	case letter == "u":
		to, bytes = 5, false
	case letter == "U":
		to, bytes = 9, false
	case isDigit(text[0]):
		head := text[:min(3, len(text))]
		letter, from, to, base = "o", 0, len(head)-len(strings.TrimLeft(head, "01234567")), 8
		if to < 3 && !bytes {
			return 0
		}
	}
	if to == 0 || to > len(text) || !strings.Contains(letters, letter) {
		return 0
	}
	code, err := strconv.ParseUint(text[from:to], base, 31)
	switch {
	case err != nil:
		return 0
	case bytes:
		out.WriteByte(byte(code))
	default:
		out.WriteRune(rune(code))
	}
	return to
}

// dollar reads $$text$$, $1, $name or ${name}, and reports false for a lone dollar sign.
func (s *scanner) dollar() bool {
	end := s.pos + 1
	for isLetter(s.at(end)) || isDigit(s.at(end)) {
		end++
	}
	switch {
	case s.at(end) == '$' && s.dialect.Has(dialect.DollarStrings):
		tag := s.text[s.pos : end+1]
		body, _, closed := strings.Cut(s.text[end+1:], tag)
		if closed {
			s.emit(RawString, end+1+len(body)+len(tag), s.UnixLines(body))
		} else {
			s.fail(s.pos, end+1, "this string is never closed")
		}
	case end > s.pos+1:
		s.emitText(Param, end)
	case s.at(end) == '{':
		for end = s.wordEnd(end + 1); s.at(end) == ':' || s.at(end) == '.'; {
			end = s.wordEnd(end + 1)
		}
		if s.at(end) != '}' {
			return false
		}
		s.emitText(Param, end+1)
	default:
		return false
	}
	return true
}
