// Package token splits SQL into tokens.
package token

import "github.com/weftsql/weft/sql/dialect"

// Kind is the lexical class of a token.
type Kind uint8

// The kinds, with what Value holds for each.
const (
	End         Kind = iota
	Word             // as written
	Symbol           // as written
	Quoted           // the identifier, unescaped
	Number           // as written
	String           // the text, unescaped
	RawString        // the text
	National         // the text of N'...', unescaped
	Literal          // as written: x'FF'
	Param            // as written: $1, @@version
	Hint             // as written: /*+ ... */
	Macro            // the name of @name
	MacroIdent       // as written: @{a}, a_@b
	MacroString      // the text of @'...', unescaped
	Jinja            // the template; Upper is the word that opened it
)

// Token is one token of a text.
type Token struct {
	Upper      string // of a Word or a Symbol, so that keywords compare with ==
	Value      string
	Start, End int32
	Closer     int32 // of an opening parenthesis, the index of the closing one, or of End
	Kind       Kind
	dialect.Word
}

// Comment is where a comment is, and the index of the token that follows it.
type Comment struct{ Start, End, Next int32 }

// Error is a fault in the bytes from Start up to End.
type Error struct {
	Start, End int
	Message    string
}

func (e *Error) Error() string { return e.Message }

// MaxSize is the length in bytes of the longest text that is read.
const MaxSize = 256 << 20

// List is the tokens of a text, the last of kind End, and its comments. Its memory is reused by each Scan.
type List struct {
	Tokens   []Token
	Comments []Comment

	templates bool
}

// Scan fills the list from a text. With templates, it also reads macros and Jinja blocks, and takes CRLF for LF in
// strings, as the text is then a project's file.
func (l *List) Scan(text string, d *dialect.Dialect, templates bool) error {
	if len(text) > MaxSize {
		return &Error{Message: "the text is longer than 256 MB"}
	}
	l.Tokens, l.Comments, l.templates = l.Tokens[:0], l.Comments[:0], templates
	s := scanner{List: l, text: text, upper: upperASCII(text), dialect: d}
	s.run()
	if s.err != nil {
		return s.err
	}
	return nil
}
