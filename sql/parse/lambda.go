package parse

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

func (p *parser) atLambda() bool {
	switch next := p.peek(1); {
	case p.at("("):
		holdsNames := next.Upper == ")" || isName(next) && p.peek(2).Infix == dialect.None && p.peek(2).Upper != "("
		return holdsNames && p.afterCloser(p.tok).Upper == "->"
	case p.atLambdaKeyword():
		return p.peek(2).Upper == ":" || p.peek(2).Upper == ","
	default:
		return isName(p.tok) && (next.Upper == "->" || next.Kind == token.Word && next.Roles == 0 && p.peek(2).Upper == "->")
	}
}

func (p *parser) atLambdaKeyword() bool {
	return p.at("LAMBDA") && isName(p.peek(1)) && p.Has(dialect.LambdaKeyword)
}

// meansLambda tells x -> y from the JSON operator, in a dialect that has both.
func (p *parser) meansLambda(c *callSite, argument int) bool {
	return p.Word("->").Infix == dialect.None || p.atLambdaKeyword() ||
		c.Is(dialect.HigherOrder) && (argument > 0 || !isString(p.peek(2)))
}

func (p *parser) lambda(body func(*parser) *ast.Node) *ast.Node {
	f, style, arrow := p.begin(), "", "->"
	params := p.begin()
	switch {
	case p.atLambdaKeyword():
		style, arrow = p.next().Upper, ":"
		p.commas((*parser).ident)
	case p.at("("):
		p.enclosed("(", ")", (*parser).identOrDef)
	default:
		p.push(p.identOrDef())
	}
	p.push(p.finish(params, ast.Params, ""))
	p.expect(arrow)
	return p.finishWith(f, ast.Lambda, style, body(p))
}
