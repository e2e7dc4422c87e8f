package parse

import (
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

// atInterval tells an interval from a column or a function that is named interval.
func (p *parser) atInterval() bool {
	switch next := p.peek(1); {
	case next.Upper == "(" && p.peek(2).Kind == token.Number && !p.Has(dialect.StringAliases) && isString(p.afterCloser(next)): // INTERVAL(3) '1 s' is a literal of a type
		return false
	case next.Upper == "(":
		after := p.afterCloser(next)
		return !p.Has(dialect.IntervalExprs) || dialect.IsDatePart(after.Upper) ||
			after.Kind == token.Macro || after.Kind == token.MacroIdent || after.Infix >= dialect.Add && p.peek(3).Upper != ","
	case next.Upper == "-", next.Upper == "+":
		return p.Has(dialect.IntervalExprs)
	case next.Kind == token.Word, next.Kind == token.Quoted:
		after := p.peek(2)
		return (isName(next) || next.Upper == "CASE") && next.Infix == dialect.None && next.Upper != "END" &&
			(next.Upper == "CASE" || after.Upper == "(" || after.Infix >= dialect.Add || dialect.IsDatePart(after.Upper))
	default:
		return next.Kind != token.Symbol && startsExpr(next) || next.Upper == "?" || next.Upper == ":" || next.Upper == "{"
	}
}

func (p *parser) interval() *ast.Node {
	outer, f := p.enter(), p.begin()
	p.next()
	for more := p.intervalPart(); more && p.atIntervalPart(); {
		more = p.intervalPart()
	}
	p.leave(outer)
	return p.finish(f, ast.Interval, "")
}

// atIntervalPart reports whether another amount with its unit follows, as in INTERVAL 1 DAY -2 HOURS.
func (p *parser) atIntervalPart() bool {
	i := p.pos
	if (p.at("+") || p.at("-")) && p.Has(dialect.SignedIntervals) {
		i++
	}
	return (isString(p.token(i)) || p.token(i).Kind == token.Number) && dialect.IsUnit(p.token(i+1).Upper)
}

// intervalPart pushes an amount and its unit, and reports whether there was a unit.
func (p *parser) intervalPart() bool {
	isText := isString(p.tok)
	switch {
	case !isText && p.Has(dialect.IntervalExprs):
		p.push(p.above(dialect.Escape))
	case isText, p.at("("), p.tok.Kind == token.Number, p.tok.Kind == token.Macro && p.peek(1).Upper != ".":
		p.push(p.primary())
	default:
		p.push(p.wrap(ast.Paren, "", p.primary())) // without which the engine would refuse it
	}
	switch {
	case dialect.IsUnit(p.tok.Upper), !isText && dialect.IsDatePart(p.tok.Upper):
		p.push(p.unit())
	case p.tok.Kind == token.MacroIdent, p.tok.Kind == token.Macro && !p.atMacroCall():
		p.push(p.ident())
	default:
		return false
	}
	return true
}

// unit reads DAY, SECOND(3) or DAY TO SECOND.
func (p *parser) unit() *ast.Node {
	from := p.pos
	for more := true; more; more = p.at("TO") && dialect.IsUnit(p.peek(1).Upper) && p.accept("TO") {
		if p.next(); p.at("(") && p.peek(1).Kind == token.Number && p.peek(2).Upper == ")" {
			p.seek(p.pos + 3)
		}
	}
	n := p.verbatim(ast.DatePart, from)
	n.Text = strings.ToUpper(n.Text)
	return n
}
