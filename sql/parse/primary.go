package parse

import (
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

// primary reads an expression that has no operator outside brackets.
func (p *parser) primary() *ast.Node {
	switch t := p.tok; t.Kind {
	case token.Word:
		return p.wordPrimary()
	case token.Quoted, token.MacroIdent:
		return p.columnPrimary()
	case token.Number:
		return p.leaf(ast.Number, t.Value)
	case token.String, token.RawString, token.National, token.MacroString:
		return p.stringLiteral()
	case token.Literal:
		from := p.pos
		if p.next(); p.at("UESCAPE") && isString(p.peek(1)) {
			p.seek(p.pos + 2)
		}
		return p.verbatim(ast.Literal, from)
	case token.Param:
		return p.leaf(ast.Param, t.Value)
	case token.Macro:
		if p.peek(1).Upper == "." {
			return p.reference()
		}
		return p.macro()
	}
	return p.symbolPrimary()
}

func (p *parser) columnPrimary() *ast.Node {
	n := p.reference()
	if p.at("(") && p.acceptWords("(", "+", ")") {
		return p.wrap(ast.Postfix, "(+)", n)
	}
	return n
}

func (p *parser) symbolPrimary() *ast.Node {
	from := p.pos
	switch p.tok.Upper {
	case "(":
		return p.parenthesized()
	case "*":
		if p.peek(1).Upper == "COLUMNS" && p.peek(2).Upper == "(" {
			f := p.begin()
			return p.finishWith(f, ast.Unary, p.next().Upper, p.call(false))
		}
		return p.star(p.begin())
	case "[":
		return p.array(p.begin())
	case "{":
		return p.braces()
	}
	length := p.placeholderLength()
	if length == 0 {
		p.expected("an expression")
	}
	p.seek(from + length)
	return p.verbatim(ast.Param, from)
}

// placeholderLength gives the number of tokens of ?, ?1, #1, :name, %s or %(name)s, or 0.
func (p *parser) placeholderLength() int {
	sign, next := p.tok.Upper, p.peek(1)
	switch touches := next.Start == p.tok.End; {
	case touches && next.Kind == token.Number && (sign == "?" || sign == "#" || sign == ":"),
		touches && (sign == ":" && isName(next) || sign == "%" && next.Value == "s"):
		return 2
	case touches && sign == "%" && next.Upper == "(" && p.peek(3).Upper == ")" && p.peek(4).Value == "s":
		return 5
	case sign == "?":
		return 1
	}
	return 0
}

func (p *parser) wordPrimary() *ast.Node {
	t, next := p.tok, p.peek(1)
	if next.Upper == "." && t.Roles&dialect.NoName == 0 {
		return p.columnPrimary()
	}
	if n := p.keywordPrimary(next); n != nil {
		return n
	}
	switch {
	case t.Roles&dialect.StartsRule != 0 && p.atRule(dialect.Operand):
		return p.wrapOperand(p.rule(dialect.Operand))
	case t.Roles&dialect.BareCall != 0 && next.Upper != "(":
		return p.leaf(ast.Niladic, t.Upper)
	case t.Roles&dialect.NoName != 0 && (next.Upper != "(" || !p.Function(t.Upper).Known()):
		p.expected("an expression")
	case p.atTypedLiteral(next):
		f := p.begin()
		p.push(p.dataType())
		return p.finishWith(f, ast.TypedLiteral, "", p.primary())
	}
	return p.columnPrimary()
}

// wrapOperand keeps a Syntax that is an argument from being taken for a modifier of its call.
func (p *parser) wrapOperand(syntax *ast.Node) *ast.Node { return p.wrap(ast.List, "", syntax) }

// keywordPrimary reads the expressions that start with a keyword, and gives nil for a name.
func (p *parser) keywordPrimary(next *token.Token) *ast.Node {
	switch word := p.tok.Upper; word {
	case "NULL":
		return p.leaf(ast.Null, "")
	case "TRUE", "FALSE":
		return p.leaf(ast.Bool, word)
	case "CASE":
		return p.caseExpr()
	case "INTERVAL":
		if p.atInterval() {
			return p.interval()
		}
	case "CAST", "TRY_CAST", "SAFE_CAST":
		if next.Upper == "(" {
			return p.cast()
		}
	case "EXISTS":
		if next.Upper == "(" && (p.atQuery(p.pos+2) || p.peek(2).Kind == token.Macro) {
			f := p.begin()
			p.next()
			return p.finishWith(f, ast.Exists, "", p.subquery())
		}
	case "DEFAULT":
		if next.Upper == "," || next.Upper == ")" {
			return p.leaf(ast.Keyword, word)
		}
	case "ARRAY", "MAP", "STRUCT", "RANGE":
		return p.collection(next)
	}
	return nil
}

func (p *parser) atTypedLiteral(next *token.Token) bool {
	after := p.pos + 1
	if next.Upper == "(" && p.peek(2).Kind == token.Number {
		after = int(next.Closer) + 1
	} else if next.Upper == "PRECISION" {
		after++
	}
	switch t, word := p.token(after), p.tok.Upper; word {
	case "DATE", "TIME", "TIMESTAMP", "TIMESTAMPTZ", "DATETIME":
		return isString(t) || t.Kind == token.Macro && p.token(after+1).Upper != "(" ||
			(t.Upper == "WITH" || t.Upper == "WITHOUT") && p.token(after+1).Upper == "TIME"
	default:
		return (isString(t) || t.Kind == token.Literal) && (!p.Has(dialect.StringAliases) || word[0] == '_')
	}
}

// stringLiteral reads a string, or several in a row, which stand for one.
func (p *parser) stringLiteral() *ast.Node {
	t := p.tok
	if !isString(t) {
		p.expected("a string")
	}
	n := p.leaf(ast.String, t.Value)
	switch t.Kind {
	case token.MacroString:
		n.Kind = ast.MacroString
	case token.RawString:
		n.Flags = ast.Raw
	case token.National:
		n.Flags = ast.National
	}
	if p.tok.Kind == token.String && !p.Has(dialect.SeparateStrings) {
		parts := []string{n.Text}
		for p.tok.Kind == token.String {
			parts = append(parts, p.next().Value)
		}
		n.Text, n.Span.End = strings.Join(parts, ""), p.lastEnd()
	}
	return n
}

// parenthesized reads a Subquery, a Paren or a Tuple.
func (p *parser) parenthesized() *ast.Node {
	if p.atQuery(p.pos + 1) {
		return p.subquery()
	}
	n := p.tupleOf((*parser).element)
	if len(n.Kids) == 1 && (p.Tokens[p.pos-2].Upper != "," || !p.Has(dialect.SingleTuples)) {
		n.Kind = ast.Paren
	}
	return n
}

// element reads an item in brackets, which can be named only with a keyword or a sign.
func (p *parser) element() *ast.Node {
	if p.atNamedArg() && p.templates {
		return p.namedArg((*parser).expr)
	}
	n := p.expr()
	if p.at("AS") {
		return p.aliased(n)
	}
	return n
}

// item reads an expression and its alias, if it has one.
func (p *parser) item() *ast.Node { return p.aliased(p.expr()) }

func (p *parser) aliased(n *ast.Node) *ast.Node {
	explicit := p.accept("AS")
	if !explicit && !p.atBareAlias() && (p.tok.Kind != token.String || !p.Has(dialect.StringAliases)) {
		return n
	}
	f := p.beginWith(n)
	if explicit && p.at("(") && p.peek(1).Upper != ")" {
		p.enclosed("(", ")", (*parser).ident)
	} else {
		p.push(p.aliasIdent())
	}
	return p.finish(f, ast.Alias, "")
}

func (p *parser) caseExpr() *ast.Node {
	f := p.begin()
	if p.next(); !p.at("WHEN") {
		p.push(p.expr())
	}
	for more := true; more; more = p.at("WHEN") {
		when := p.begin()
		p.expect("WHEN")
		p.push(p.expr())
		p.expect("THEN")
		p.push(p.finishWith(when, ast.When, "", p.expr()))
	}
	if p.at("ELSE") {
		p.push(p.keywordAndExpr(ast.Else))
	}
	p.expect("END")
	return p.finish(f, ast.Case, "")
}

// keywordAndExpr skips a keyword and makes a node of the expression after it.
func (p *parser) keywordAndExpr(kind ast.Kind) *ast.Node {
	f := p.begin()
	p.next()
	return p.finishWith(f, kind, "", p.expr())
}

func (p *parser) cast() *ast.Node {
	f, name := p.begin(), p.next()
	p.next()
	if p.push(p.expr()); p.accept(",") {
		p.commas((*parser).expr)
		p.expect(")")
		return p.finish(f, ast.Call, name.Value)
	}
	p.expect("AS")
	p.push(p.dataType())
	for !p.accept(")") {
		option, from := p.begin(), p.pos
		switch {
		case p.accept("FORMAT"):
			p.push(p.finishWith(option, ast.KeywordArg, "FORMAT", p.expr()))
		case p.acceptWords("CHARACTER", "SET"), p.accept("CHARSET"), p.accept("COLLATE"):
			words := p.wordsSince(from)
			p.push(p.finishWith(option, ast.KeywordArg, words, p.name()))
		case p.acceptWords("RENAME", "FIELDS"), p.acceptWords("ADD", "FIELDS"):
			p.push(p.keywords(ast.KeywordArg, from))
		default:
			p.expected(`")"`)
		}
	}
	return p.finish(f, ast.Cast, name.Upper)
}
