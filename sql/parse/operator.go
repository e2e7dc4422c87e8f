package parse

import (
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

func (p *parser) expr() *ast.Node { return p.above(dialect.None) }

// above reads an expression whose operators all bind tighter than floor.
func (p *parser) above(floor dialect.Precedence) *ast.Node {
	outer := p.enter()
	left, last := p.prefixed(), dialect.None
	for p.tok.Infix > floor {
		precedence := p.tok.Infix
		if p.wasDeclined(left, last, precedence) {
			break
		}
		joined := p.infix(left, precedence)
		if joined == nil {
			break
		}
		if last.IsPredicate() && precedence >= dialect.Is {
			left.Flags |= ast.Chained
		}
		p.link()
		left, last = joined, precedence
	}
	if last.IsPredicate() && floor >= dialect.Is {
		left.Flags |= ast.Chained
	}
	p.leave(outer)
	return left
}

// wasDeclined reports whether an operator binds so tightly that it could only apply to the last operand of left, which
// has not taken it, as ANY (a) takes none.
func (p *parser) wasDeclined(left *ast.Node, own, next dialect.Precedence) bool {
	switch left.Kind {
	case ast.Binary, ast.Between, ast.Ternary:
		return next > p.RightSide(left.Text, own)
	case ast.Unary:
		return next > p.Word(left.Text).Prefix && left.Text != "*"
	}
	return false
}

func (p *parser) prefixed() *ast.Node {
	if t := p.tok; t.Prefix != dialect.None && (t.Kind == token.Symbol || t.Upper == "NOT" || startsWordOperand(p.peek(1))) {
		f := p.begin()
		p.next()
		return p.finishWith(f, ast.Unary, t.Upper, p.above(t.Prefix))
	}
	return p.primary()
}

// startsExpr reports whether an expression can start with the token.
func startsExpr(t *token.Token) bool {
	switch t.Kind {
	case token.End, token.Hint, token.Jinja:
		return false
	case token.Word:
		return t.Roles&dialect.NoName == 0 || t.Upper == "CASE" || t.Upper == "NOT"
	case token.Symbol:
		switch t.Upper {
		case "(", "[", "{", "*", "?", ":", "#", "%":
			return true
		}
		return t.Prefix != dialect.None
	}
	return true
}

// startsWordOperand reports whether the word before the token is an operator, rather than a column of that name.
func startsWordOperand(t *token.Token) bool {
	return startsExpr(t) && (t.Kind != token.Symbol || t.Upper == "(") && (t.Infix == dialect.None) &&
		(t.Roles&dialect.NoAlias == 0 || t.Upper == "NULL" || t.Upper == "CASE")
}

// infix reads an operator and what follows it. It gives nil, with nothing consumed, if the token is not one after all.
func (p *parser) infix(left *ast.Node, precedence dialect.Precedence) *ast.Node {
	if p.closedAngles > 0 {
		p.unexpected()
	}
	if precedence == dialect.Access {
		return p.access(left)
	}
	if p.tok.Kind == token.Word {
		return p.wordOperator(left, precedence)
	}
	switch {
	case p.at("%") && (!startsExpr(p.peek(1)) || p.peek(1).Upper == "OFFSET"): // LIMIT 10%
		return nil
	case p.at("!"):
		p.next()
		return p.wrap(ast.Postfix, "!", left)
	case precedence == dialect.Conditional:
		return p.ternary(left)
	}
	operator := p.next().Upper
	return p.binary(left, operator, p.RightSide(operator, precedence))
}

func (p *parser) binary(left *ast.Node, operator string, precedence dialect.Precedence) *ast.Node {
	f := p.beginWith(left)
	if (p.at("ANY") || p.at("ALL") || p.at("SOME")) && precedence > dialect.Not && precedence <= dialect.Other &&
		(p.peek(1).Upper == "(" || p.peek(1).Upper == "UNNEST") {
		return p.finishWith(f, ast.Binary, operator, p.quantified())
	}
	return p.finishWith(f, ast.Binary, operator, p.above(precedence))
}

func (p *parser) quantified() *ast.Node {
	f, word := p.begin(), p.next().Upper
	n := p.finishWith(f, ast.Quantified, word, p.primary())
	if p.accept("ESCAPE") {
		return p.binary(n, "ESCAPE", dialect.Escape)
	}
	return n
}

func (p *parser) ternary(condition *ast.Node) *ast.Node {
	f := p.beginWith(condition)
	p.next()
	p.push(p.expr())
	p.expect(":")
	return p.finishWith(f, ast.Ternary, "", p.above(dialect.Assign))
}

func (p *parser) wordOperator(left *ast.Node, precedence dialect.Precedence) *ast.Node {
	from := p.pos
	switch p.tok.Upper {
	case "AND", "OR":
		return p.binary(left, p.next().Upper, precedence)
	case "IS":
		return p.is(left)
	case "ISNULL":
		p.next()
		return p.wrap(ast.Postfix, "IS NULL", left)
	case "NOTNULL":
		p.next()
		return p.wrap(ast.Postfix, "IS NOT NULL", left)
	case "AT":
		if p.acceptWords("AT", "LOCAL") {
			return p.wrap(ast.Postfix, "AT LOCAL", left)
		}
	case "COLLATE":
		f := p.beginWith(left)
		if p.next(); isIdent(p.tok) {
			return p.finishWith(f, ast.Binary, "COLLATE", p.name())
		}
		return p.finishWith(f, ast.Binary, "COLLATE", p.primary())
	case "OPERATOR":
		if p.peek(1).Upper != "(" {
			return nil
		}
		p.seek(int(p.peek(1).Closer) + 1)
		return p.binary(left, "OPERATOR"+p.sourceSince(from+1), precedence)
	}
	p.accept("GLOBAL")
	if p.accept("NOT") && p.pos == from+1 && p.tok.Infix == dialect.None && p.accept("NULL") {
		return p.wrap(ast.Postfix, "IS NOT NULL", left)
	}
	switch {
	case p.accept("IN"):
		return p.in(left, p.wordsSince(from))
	case p.accept("BETWEEN"):
		p.acceptAny("SYMMETRIC", "ASYMMETRIC")
		return p.between(left, p.wordsSince(from))
	case p.tok.Kind == token.Word && p.tok.Infix == precedence && p.operatorWords():
		return p.binary(left, p.wordsSince(from), precedence)
	}
	p.seek(from)
	return nil
}

// operatorWords consumes an operator made of words, and reports whether an operand follows.
func (p *parser) operatorWords() bool {
	switch p.next().Upper {
	case "NOT", "GLOBAL":
		return false
	case "LIKE", "ILIKE":
		return true
	case "AT":
		return p.acceptWords("TIME", "ZONE")
	case "SIMILAR":
		return p.accept("TO")
	case "SOUNDS":
		return p.accept("LIKE")
	case "MEMBER":
		return p.accept("OF")
	}
	return startsExpr(p.tok)
}

func (p *parser) is(left *ast.Node) *ast.Node {
	from := p.pos
	p.next()
	p.accept("NOT")
	switch {
	case p.acceptWords("DISTINCT", "FROM"):
		return p.binary(left, p.wordsSince(from), dialect.Is)
	case p.accept("JSON"):
		p.acceptAny("VALUE", "SCALAR", "ARRAY", "OBJECT")
		if p.acceptWords("WITH", "UNIQUE") || p.acceptWords("WITHOUT", "UNIQUE") || p.accept("UNIQUE") {
			p.accept("KEYS")
		}
	case p.acceptAny("NFC", "NFD", "NFKC", "NFKD") != "":
		p.expect("NORMALIZED")
	case p.tok.Kind == token.Macro:
		return p.binary(left, p.wordsSince(from), dialect.Is)
	case p.acceptAny("NULL", "TRUE", "FALSE", "UNKNOWN", "NORMALIZED", "DOCUMENT") == "":
		p.expected("NULL, TRUE, FALSE or DISTINCT FROM")
	}
	return p.wrap(ast.Postfix, p.wordsSince(from), left)
}

func (p *parser) in(left *ast.Node, operator string) *ast.Node {
	f := p.beginWith(left)
	if !p.at("(") {
		return p.finishWith(f, ast.In, operator, p.above(dialect.Sign))
	}
	return p.finishWith(f, ast.In, operator, p.set())
}

// set reads a query or a list in parentheses.
func (p *parser) set() *ast.Node {
	set := p.parenthesized()
	if set.Kind == ast.Paren {
		set.Kind = ast.Tuple
	}
	return set
}

func (p *parser) between(left *ast.Node, operator string) *ast.Node {
	f := p.beginWith(left)
	p.push(p.above(dialect.Not))
	p.expect("AND")
	return p.finishWith(f, ast.Between, operator, p.above(dialect.Like))
}

// access reads a cast, a subscript, a field or a path.
func (p *parser) access(left *ast.Node) *ast.Node {
	switch {
	case p.at("["):
		f := p.beginWith(left)
		p.enclosed("[", "]", (*parser).subscript)
		return p.finish(f, ast.Index, "")
	case p.at(".") && (left.Kind == ast.Number || left.Kind == ast.Interval || p.Tokens[p.pos-1].Upper == "*"):
		return nil
	case p.accept("."):
		return p.field(left)
	case p.at(":"):
		return p.path(left)
	case p.peek(1).Kind == token.Number, p.peek(1).Upper == "-", p.peek(1).Upper == "]": // a[1::2]
		return nil
	}
	f, name := p.beginWith(left), "CAST"
	if p.next().Upper == "?::" {
		name = "TRY_CAST"
	}
	return flagged(p.finishWith(f, ast.Cast, name, p.dataType()), ast.Shorthand)
}

func (p *parser) field(left *ast.Node) *ast.Node {
	if p.atCall() {
		return p.method(left, false)
	}
	f := p.beginWith(left)
	switch {
	case p.at("*"):
		p.push(p.star(p.begin()))
	case p.tok.Kind == token.Number && strings.Trim(p.tok.Value, "0123456789") == "":
		p.push(p.leaf(ast.Number, p.tok.Value))
	case p.at("^"), p.at(":"): // the sub-objects and typed sub-columns of JSON
		from := p.pos
		p.next()
		p.ident()
		p.push(p.verbatim(ast.Keyword, from))
	default:
		p.push(p.ident())
	}
	return p.finish(f, ast.Field, "")
}

func (p *parser) subscript() *ast.Node {
	f := p.begin()
	bound := func() *ast.Node {
		if p.at(":") || p.at("::") || p.at("]") {
			return p.empty()
		}
		if p.atWords("-", ":") { // DuckDB's a[:-:2]
			return p.leaf(ast.Keyword, "-")
		}
		return p.expr()
	}
	first := bound()
	if !p.at(":") && !p.at("::") {
		return first
	}
	p.push(first)
	if p.accept("::") {
		p.push(p.empty())
		p.push(bound())
	} else {
		p.next()
		if p.push(bound()); p.accept(":") {
			p.push(bound())
		}
	}
	return p.finish(f, ast.Slice, "")
}

func (p *parser) path(left *ast.Node) *ast.Node {
	if next := p.peek(1); !isIdent(next) && next.Upper != "[" || left.Kind == ast.String {
		return nil
	}
	f := p.beginWith(left)
	for {
		switch {
		case (p.at(":") || p.at(".")) && isIdent(p.peek(1)):
			p.next()
			p.push(p.key())
		case p.acceptWords(":", "["), p.accept("["):
			p.push(p.expr())
			p.expect("]")
		default:
			return p.finish(f, ast.Path, "")
		}
	}
}

func (p *parser) key() *ast.Node {
	n := p.ident()
	if n.Kind == ast.Ident {
		n.Kind = ast.Key
	}
	return n
}
