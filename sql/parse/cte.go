package parse

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

func (p *parser) with() *ast.Node {
	start := p.next().Start
	n := p.cteList()
	n.Span.Start = start
	return n
}

func (p *parser) cteList() *ast.Node {
	f := p.begin()
	var flags ast.Flags
	if p.at("RECURSIVE") && p.peek(1).Upper != "AS" {
		p.next()
		flags = ast.Recursive
	}
	p.commas((*parser).cte)
	return flagged(p.finish(f, ast.With, ""), flags)
}

func (p *parser) cte() *ast.Node {
	if p.atMacroCall() && p.afterCloser(p.peek(1)).Upper != "AS" {
		return p.macro()
	}
	if p.Has(dialect.WithValues) && !p.namedQueryAt(p.pos) {
		if p.atLambda() {
			return p.aliased(p.lambda((*parser).expr))
		}
		return p.item()
	}
	f := p.begin()
	alias := p.beginWith(p.aliasIdent())
	if p.at("(") && !p.atQuery(p.pos+1) {
		p.enclosed("(", ")", (*parser).identOrDef)
	}
	p.push(p.finish(alias, ast.TableAlias, ""))
	var key *ast.Node
	if p.at("USING") {
		key = p.rule(dialect.CTESuffix)
	}
	if !p.at("(") {
		p.expect("AS")
	}
	from := p.pos
	if !p.acceptWords("NOT", "MATERIALIZED") {
		p.accept("MATERIALIZED")
	}
	materialized := p.wordsSince(from)
	p.push(p.subquery())
	p.push(key)
	p.rules(dialect.CTESuffix)
	return p.finish(f, ast.CTE, materialized)
}

func (p *parser) namedQueryAt(i int) bool {
	as := p.pastParens(i + 1)
	return isIdent(p.token(i)) && p.token(as).Upper == "AS" && (p.token(as+1).Upper == "(" || p.token(as+1).Upper == "MATERIALIZED")
}
