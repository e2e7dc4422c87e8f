package token

import (
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weftsql/weft/sql/dialect"
)

type scanner struct {
	*List
	text, upper string
	dialect     *dialect.Dialect
	pos         int
	open        []int32 // the parentheses not yet closed
	err         *Error
}

// upperASCII folds the whole text once, eight bytes at a time, so that each word's upper case is a slice of it.
func upperASCII(text string) string {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	var out strings.Builder
	out.Grow(len(text) + 8)
	var block [512]byte
	for rest := text; rest != ""; {
		n := copy(block[:], rest)
		for i := 0; i < n; i += 8 {
			word := binary.LittleEndian.Uint64(block[i:])
			low := word &^ highs
			isLower := (low + (0x80-'a')*ones) &^ (low + (0x7f-'z')*ones) &^ word & highs
			binary.LittleEndian.PutUint64(block[i:], word^isLower>>2)
		}
		out.Write(block[:n])
		rest = rest[n:]
	}
	return out.String()
}

func (s *scanner) run() {
	for s.skipSpace(); s.pos < len(s.text); s.skipSpace() {
		switch c := s.text[s.pos]; {
		case isLetter(c):
			s.word()
		case isDigit(c), c == '.' && isDigit(s.at(s.pos+1)) && !s.followsOperand():
			s.number()
		case c == ',', c == '(', c == ')':
			s.punctuation(c)
		default:
			s.other(c)
		}
	}
	for _, i := range s.open {
		s.Tokens[i].Closer = int32(len(s.Tokens))
	}
	s.emit(End, s.pos, "")
}

func (s *scanner) skipSpace() {
	text, i := s.text, s.pos
	for i < len(text) && (text[i] == ' ' || '\t' <= text[i] && text[i] <= '\r') {
		i++
	}
	s.pos = i
}

func (s *scanner) other(c byte) {
	switch {
	case s.comment(c):
	case c == '\'' || strings.IndexByte(s.dialect.StringQuotes, c) >= 0:
		s.string(String, s.pos, s.dialect.Escapes)
	case strings.IndexByte(s.dialect.IdentQuotes, c) >= 0:
		s.quotedIdent()
	case c == '@' && s.atSign(), c == '$' && s.dollar():
	case c >= utf8.RuneSelf && s.wideSpace(s.pos) > 0:
		s.pos += s.wideSpace(s.pos)
	case c >= utf8.RuneSelf, c == '#' && s.dialect.Has(dialect.HashIdents):
		s.word()
	default:
		s.symbol()
	}
}

// wideSpace gives the size of a byte-order mark or a space beyond ASCII at i, or 0.
func (s *scanner) wideSpace(i int) int {
	if r, size := utf8.DecodeRuneInString(s.text[i:]); r == '\uFEFF' || unicode.IsSpace(r) {
		return size
	}
	return 0
}

func (s *scanner) at(i int) byte {
	if i < len(s.text) {
		return s.text[i]
	}
	return 0
}

// emit adds the token from the position up to end.
func (s *scanner) emit(kind Kind, end int, value string) *Token {
	s.Tokens = append(s.Tokens, Token{})
	t := &s.Tokens[len(s.Tokens)-1]
	t.Kind, t.Start, t.End, t.Value = kind, int32(s.pos), int32(end), value
	s.pos = end
	return t
}

func (s *scanner) emitText(kind Kind, end int) *Token { return s.emit(kind, end, s.text[s.pos:end]) }

func (s *scanner) emitKnown(kind Kind, end int) {
	upper := s.upper[s.pos:end]
	t := s.emitText(kind, end)
	t.Upper, t.Word = upper, s.dialect.Word(upper)
}

func (s *scanner) fail(start, end int, message string) {
	s.err, s.pos = &Error{start, min(end, len(s.text)), message}, len(s.text)
}

func (s *scanner) previous() Token {
	if len(s.Tokens) == 0 {
		return Token{}
	}
	return s.Tokens[len(s.Tokens)-1]
}

// followsOperand tells the dot of t.1 from that of .5.
func (s *scanner) followsOperand() bool {
	t := s.previous()
	return int(t.End) == s.pos && t.Kind != End &&
		(t.Kind != Symbol && t.Roles&dialect.NoName == 0 || t.Upper == ")" || t.Upper == "]" || t.Upper == "}")
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

// wordEnd gives the end of the letters and digits from i on.
func (s *scanner) wordEnd(i int) int {
	for upper := s.upper; i < len(upper); i++ {
		c := upper[i]
		if c-'A' < 26 || c == '_' || isDigit(c) || c == '$' {
			continue
		}
		if !s.continuesWord(i) {
			break
		}
	}
	return i
}

// continuesWord decides for the characters that few words hold.
func (s *scanner) continuesWord(i int) bool {
	switch c := s.text[i]; c {
	case '#':
		return s.dialect.Has(dialect.HashIdents)
	case '@':
		return s.dialect.Has(dialect.HashIdents) && s.dialect.Has(dialect.AtParams) && !s.templates
	default:
		return c >= utf8.RuneSelf && s.wideSpace(i) == 0
	}
}

func (s *scanner) word() {
	end := s.wordEnd(s.pos)
	if s.at(end) == '!' && isLetter(s.at(end+1)) && s.dialect.Has(dialect.BangNames) {
		end = s.wordEnd(end + 1)
	}
	switch next := s.at(end); {
	case (next == '\'' || next == '"' || next == '&') && s.prefixedString(end):
	case s.templates && s.startsMacro(end):
		s.emitText(MacroIdent, s.macroIdentEnd(end))
	case s.templates && s.upper[s.pos] == 'J' && s.jinja(end):
	default:
		s.emitKnown(Word, end)
	}
}

func (s *scanner) number() {
	end := s.numberEnd()
	wordEnd := s.wordEnd(end)
	switch suffix := s.upper[end:wordEnd]; {
	case suffix == "":
	case s.dialect.Has(dialect.NumberSuffixes) && (suffix == "BD" || len(suffix) == 1 && strings.Contains("LSYDF", suffix)):
		end = wordEnd
	case s.wordEnd(s.pos) != wordEnd:
	case s.dialect.Has(dialect.PathNames) && s.previous().Upper == ".": // a name only there, so it is kept as if quoted
		s.emitText(Quoted, wordEnd)
		return
	case s.dialect.Has(dialect.DigitIdents):
		s.word()
		return
	}
	s.emitText(Number, end)
}

func (s *scanner) numberEnd() int {
	if rest := s.upper[s.pos:]; len(rest) >= 2 && (rest[:2] == "0X" || rest[:2] == "0B") {
		if end := len(s.upper) - len(strings.TrimLeft(rest[2:], "0123456789ABCDEF_")); end > s.pos+2 || rest[1] == 'X' && s.wordEnd(end) == end {
			return end
		}
	}
	end := s.digitsEnd(s.pos)
	if before := s.previous(); before.Upper == "." && int(before.End) == s.pos && end > s.pos {
		return end
	}
	if s.at(end) == '.' {
		end = s.digitsEnd(end + 1)
	}
	if s.at(end)|0x20 == 'e' {
		digits := end + 1
		if s.at(digits) == '+' || s.at(digits) == '-' {
			digits++
		}
		if isDigit(s.at(digits)) {
			end = s.digitsEnd(digits)
		}
	}
	return end
}

func (s *scanner) digitsEnd(i int) int {
	for isDigit(s.at(i)) || s.at(i) == '_' && isDigit(s.at(i+1)) {
		i++
	}
	return i
}

func (s *scanner) punctuation(c byte) {
	switch last := len(s.open) - 1; {
	case c == '(':
		s.open = append(s.open, int32(len(s.Tokens)))
	case c == ')' && last >= 0:
		s.Tokens[s.open[last]].Closer = int32(len(s.Tokens))
		s.open = s.open[:last]
	}
	t := s.emitText(Symbol, s.pos+1)
	t.Upper = t.Value
}

// symbol takes the longest operator that the dialect knows, or else one character.
func (s *scanner) symbol() {
	if s.dialect.Has(dialect.CustomOperators) && s.customOperator() {
		return
	}
	const longest = 3
	end := s.pos + 1
	for end < s.pos+longest && strings.IndexByte("<>=!~*/|&^#@?:-+%", s.at(end)) >= 0 && !s.endsOperator(end) {
		end++
	}
	for end > s.pos+1 && s.dialect.Word(s.text[s.pos:end]).Roles&dialect.Symbol == 0 {
		end--
	}
	s.emitKnown(Symbol, end)
}

// customOperator reads an operator of several characters by PostgreSQL's rule, whether or not the dialect lists it.
func (s *scanner) customOperator() bool {
	const common, rare, longest = "+-*/<>=", "~!@#%^&|?", 63
	end := s.pos
	for strings.IndexByte(common+rare, s.at(end)) >= 0 && !s.endsOperator(end) && end < s.pos+longest {
		end++
	}
	operator := s.text[s.pos:end]
	if !strings.ContainsAny(operator, rare) {
		operator = strings.TrimRight(operator, "+-")
	}
	if len(operator) < 2 || s.dialect.Word(operator).Roles&dialect.Symbol != 0 {
		return false
	}
	t := s.emitText(Symbol, s.pos+len(operator))
	t.Upper, t.Infix, t.Prefix = operator, dialect.Other, dialect.Other
	return true
}

// endsOperator reports whether a comment or a macro starts at i.
func (s *scanner) endsOperator(i int) bool {
	two := s.text[i:min(i+2, len(s.text))]
	return two == "--" || two == "/*" || s.templates && (two == "@'" || s.startsMacro(i))
}

func (s *scanner) comment(c byte) bool {
	switch next := s.at(s.pos + 1); {
	case c == '/' && next == '*':
		s.blockComment()
	case c == '{' && next == '#' && s.templates:
		s.jinjaComment()
	case c == '-' && next == '-' && (!s.dialect.Has(dialect.SpacedComments) || s.at(s.pos+2) <= ' '),
		c == '/' && next == '/' && s.dialect.Has(dialect.SlashComments) && s.previous().Upper != ":",
		c == '#' && s.dialect.Has(dialect.HashComments):
		length := strings.IndexAny(s.text[s.pos:], "\r\n")
		if length < 0 {
			length = len(s.text) - s.pos
		}
		s.addComment(s.pos + length)
	default:
		return false
	}
	return true
}

func (s *scanner) blockComment() {
	end := s.pos + 2
	for depth := 1; depth > 0; end++ {
		switch {
		case end+1 >= len(s.text):
			s.fail(s.pos, s.pos+2, "this comment is never closed")
			return
		case s.text[end:end+2] == "*/":
			depth, end = depth-1, end+1
		case s.text[end:end+2] == "/*" && s.dialect.Has(dialect.NestedComments):
			depth, end = depth+1, end+1
		}
	}
	if s.text[s.pos+2] == '+' && s.dialect.Has(dialect.Hints) {
		switch s.previous().Upper {
		case "SELECT", "INSERT", "UPDATE", "DELETE", "MERGE":
			s.emitText(Hint, end)
			return
		}
	}
	s.addComment(end)
}

// jinjaComment reads {# ... #}, which a model may have outside Jinja blocks too.
func (s *scanner) jinjaComment() {
	if length := strings.Index(s.text[s.pos+2:], "#}"); length >= 0 {
		s.addComment(s.pos + length + len("{##}"))
	} else {
		s.fail(s.pos, s.pos+2, "this comment is never closed")
	}
}

func (s *scanner) addComment(end int) {
	s.Comments = append(s.Comments, Comment{int32(s.pos), int32(end), int32(len(s.Tokens))})
	s.pos = end
}
