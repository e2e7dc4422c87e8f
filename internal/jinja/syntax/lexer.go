package syntax

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weftsql/weft/internal/diag"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	data                // text between tags
	word
	number
	quoted
	symbol // an operator, a bracket, or a tag's delimiter without its whitespace control
)

type token struct {
	Span
	kind tokenKind
	text string
}

// lexer cuts a template into tokens. It reports a fault by panicking with a *diag.Error, which Parse recovers.
type lexer struct {
	file     diag.File
	source   string // the file up to the template's end
	at       int
	tag      Span   // the opening delimiter of the current tag
	closer   string // the delimiter that ends the current tag, or "" between tags
	brackets int
}

func (l *lexer) fail(at Span, format string, args ...any) {
	panic(l.file.Errorf(at.Start, at.End, format, args...))
}

func (l *lexer) scan() token {
	if l.closer != "" {
		return l.scanInTag()
	}
	for l.at < len(l.source) {
		start := l.at
		if length := tagOffset(l.source[start:]); length > 0 {
			l.at += length
			return l.data(start, l.at)
		}
		if strings.HasPrefix(l.source[start:], "{#") {
			l.skipComment()
		} else if end, ok := l.bareTag(start, "raw"); ok {
			return l.scanRaw(Span{start, end})
		} else {
			return l.openTag()
		}
	}
	return token{Span: Span{l.at, l.at}}
}

// tagOffset gives the place of the first tag or comment, or the length of s.
func tagOffset(s string) int {
	for i := 0; ; i++ {
		brace := strings.IndexByte(s[i:], '{')
		if i += brace; brace < 0 || i+1 == len(s) {
			return len(s)
		}
		if next := s[i+1]; next == '{' || next == '%' || next == '#' {
			return i
		}
	}
}

// data makes a token of the text before a tag, which may ask for it to be trimmed.
func (l *lexer) data(start, end int) token {
	text := l.source[start:end]
	if end+2 < len(l.source) && l.source[end+2] == '-' {
		text = strings.TrimRightFunc(text, unicode.IsSpace)
	}
	return token{Span{start, end}, data, unixNewlines(text)}
}

func unixNewlines(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

func (l *lexer) afterSpace(at int) int {
	return len(l.source) - len(strings.TrimLeftFunc(l.source[at:], unicode.IsSpace))
}

func (l *lexer) afterSign(at int) int {
	if at < len(l.source) && (l.source[at] == '-' || l.source[at] == '+') {
		return at + 1
	}
	return at
}

// resumeAt goes on after a closing delimiter, and past the white space that follows if the delimiter asks for it.
func (l *lexer) resumeAt(end int) {
	if l.at = end; l.source[end-3] == '-' {
		l.at = l.afterSpace(end)
	}
}

func (l *lexer) skipComment() {
	body := l.afterSign(l.at + 2)
	length := strings.Index(l.source[body:], "#}")
	switch {
	case length < 0:
		l.fail(Span{l.at, body}, "this comment is never closed with #}")
	case length == 0:
		l.at = body + 2
	default:
		l.resumeAt(body + length + 2)
	}
}

// bareTag reports whether {% name %} stands at a place, and where it ends.
func (l *lexer) bareTag(at int, name string) (end int, ok bool) {
	if !strings.HasPrefix(l.source[at:], "{%") {
		return 0, false
	}
	if at = l.afterSpace(l.afterSign(at + 2)); !strings.HasPrefix(l.source[at:], name) {
		return 0, false
	}
	at = l.afterSign(l.afterSpace(at + len(name)))
	return at + 2, strings.HasPrefix(l.source[at:], "%}")
}

func (l *lexer) scanRaw(opening Span) token {
	l.resumeAt(opening.End)
	start := l.at
	for at := start; at < len(l.source); at++ {
		if end, ok := l.bareTag(at, "endraw"); ok {
			l.resumeAt(end)
			return l.data(start, at)
		}
	}
	l.fail(opening, "this raw block is never closed with {%% endraw %%}")
	return token{}
}

func (l *lexer) openTag() token {
	opener := l.source[l.at : l.at+2]
	l.tag = Span{l.at, l.afterSign(l.at + 2)}
	l.at, l.closer = l.tag.End, "%}"
	if opener == "{{" {
		l.closer = "}}"
	}
	return token{l.tag, symbol, opener}
}

func (l *lexer) scanInTag() token {
	l.at = l.afterSpace(l.at)
	rest := l.source[l.at:]
	if rest == "" {
		l.fail(l.tag, "this tag is never closed with %s", l.closer)
	}
	if at := l.afterSign(l.at); l.brackets == 0 && strings.HasPrefix(l.source[at:], l.closer) {
		closing := token{Span{l.at, at + 2}, symbol, l.closer}
		l.closer = ""
		l.resumeAt(closing.End)
		return closing
	}
	switch first, _ := utf8.DecodeRuneInString(rest); {
	case first == '_' || unicode.IsLetter(first):
		return l.take(word, len(rest)-len(strings.TrimLeftFunc(rest, inWord)))
	case isDigit(rest, 0):
		return l.take(number, numberLength(rest, l.source[l.at-1] == '.'))
	case first == '\'' || first == '"':
		return l.scanString(rest)
	}
	return l.scanSymbol(rest)
}

func (l *lexer) take(kind tokenKind, length int) token {
	start := l.at
	l.at += length
	return token{Span{start, l.at}, kind, l.source[start:l.at]}
}

func inWord(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func isDigit(s string, i int) bool { return i < len(s) && '0' <= s[i] && s[i] <= '9' }

// numberLength measures a number. One that follows a dot is whole, as in row.0.1.
func numberLength(s string, whole bool) int {
	if len(s) > 2 && s[0] == '0' && strings.IndexByte("bBoOxX", s[1]) >= 0 {
		return len(s) - len(strings.TrimLeft(s[2:], "0123456789abcdefABCDEF_"))
	}
	digits := func(i int) int {
		for isDigit(s, i) || isDigit(s, i+1) && s[i] == '_' {
			i++
		}
		return i
	}
	n := digits(0)
	if whole {
		return n
	}
	if isDigit(s, n+1) && s[n] == '.' {
		n = digits(n + 1)
	}
	if n+1 < len(s) && (s[n] == 'e' || s[n] == 'E') {
		exponent := n + 1
		if s[exponent] == '+' || s[exponent] == '-' {
			exponent++
		}
		if isDigit(s, exponent) {
			n = digits(exponent)
		}
	}
	return n
}

func (l *lexer) scanString(rest string) token {
	for i := 1; i < len(rest); i++ {
		switch rest[i] {
		case '\\':
			i++
		case rest[0]:
			literal := l.take(quoted, i+1)
			literal.text = l.unescape(unixNewlines(rest[1:i]), literal.Span)
			return literal
		}
	}
	l.fail(Span{l.at, l.at + 1}, "this string is never closed")
	return token{}
}

// unescape follows Python, where a backslash that starts no escape stays.
func (l *lexer) unescape(s string, at Span) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var out strings.Builder
	for {
		before, escape, found := strings.Cut(s, `\`)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		octal := min(3, len(escape)-len(strings.TrimLeft(escape, "01234567")))
		switch letter := escape[0]; {
		case letter == '\n':
			s = escape[1:]
		case letter == '\'' || letter == '"':
			out.WriteByte(letter)
			s = escape[1:]
		case octal > 0:
			code, _ := strconv.ParseInt(escape[:octal], 8, 32)
			out.WriteRune(rune(code))
			s = escape[octal:]
		case strings.IndexByte(`\abfnrtvxuU`, letter) >= 0:
			r, _, rest, err := strconv.UnquoteChar(s[len(before):], 0)
			if err != nil {
				l.fail(at, `this string has a malformed \%c escape`, letter)
			}
			out.WriteRune(r)
			s = rest
		default:
			out.WriteByte('\\')
			s = escape
		}
	}
}

func (l *lexer) scanSymbol(rest string) token {
	switch rest[:min(2, len(rest))] {
	case "**", "//", "==", "!=", "<=", ">=":
		return l.take(symbol, 2)
	case "%}":
		l.fail(Span{l.at, l.at + 2}, "unexpected '%%}': a bracket or a {{ is still open")
	}
	switch rest[0] {
	case '(', '[', '{':
		l.brackets++
	case ')', ']', '}':
		l.brackets--
	case '+', '-', '*', '/', '%', '~', '<', '>', '=', '.', ':', '|', ',':
	default:
		r, size := utf8.DecodeRuneInString(rest)
		l.fail(Span{l.at, l.at + size}, "unexpected character %q", r)
	}
	return l.take(symbol, 1)
}
