package parse

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

func (p *parser) pivot(table *ast.Node) *ast.Node {
	f, from := p.beginWith(table), p.pos
	if p.next(); p.acceptAny("INCLUDE", "EXCLUDE") != "" {
		p.expect("NULLS")
	}
	operator := p.wordsSince(from)
	p.expect("(")
	p.push(p.listOf(ast.List, (*parser).item))
	p.expect("FOR")
	for p.push(p.pivotFor()); !p.at(")") && !p.atRule(dialect.PivotSuffix); {
		p.push(p.pivotFor())
	}
	p.rules(dialect.PivotSuffix)
	p.expect(")")
	return p.finish(f, ast.Pivot, operator)
}

func (p *parser) pivotFor() *ast.Node {
	f := p.beginWith(p.above(dialect.Like))
	p.expect("IN")
	switch {
	case !p.at("("):
		p.push(p.name())
	case p.atQuery(p.pos + 1):
		p.push(p.subquery())
	default:
		p.push(p.tupleOf((*parser).pivotValue))
	}
	return p.finish(f, ast.PivotFor, "")
}

func (p *parser) pivotValue() *ast.Node {
	if p.at("ANY") {
		f := p.beginWith(p.leaf(ast.Keyword, "ANY"))
		if p.at("ORDER") {
			p.push(p.orderBy())
		}
		return p.finish(f, ast.Syntax, "ANY")
	}
	n := p.expr()
	if label := p.peek(1); p.at("AS") && (label.Kind == token.Number || label.Kind == token.String) {
		f := p.beginWith(n)
		p.next()
		return p.finishWith(f, ast.Alias, "", p.primary())
	}
	return p.aliased(n)
}

func (p *parser) pivotStatement(operator string) *ast.Node {
	f := p.begin()
	p.next()
	from := p.beginWith(p.table())
	p.joins(false)
	p.push(p.finish(from, ast.From, ""))
	p.rules(dialect.PivotClause)
	return p.finish(f, ast.PivotStmt, operator)
}
