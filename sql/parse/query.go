package parse

import (
	"slices"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

// atQuery reports whether a query starts at a position. It tells ((SELECT 1) UNION ...) from ((SELECT 1) + 2) by what
// follows the inner parentheses, so that nothing is read twice.
func (p *parser) atQuery(i int) bool {
	for limit := i + MaxDepth; p.token(i).Upper == "(" && i < limit; i++ {
		if after := int(p.Tokens[i].Closer) + 1; p.token(after).Upper != ")" && !p.continuesQuery(after) {
			return false
		}
	}
	switch t, next := p.token(i), p.token(i+1); t.Upper {
	case "SELECT":
		return true
	case "WITH":
		return next.Upper != "(" || p.Has(dialect.WithValues)
	case "FROM":
		return p.Has(dialect.FromFirst)
	case "VALUES":
		return next.Upper == "(" || startsWordOperand(next)
	case "PIVOT", "UNPIVOT", "PIVOT_WIDER", "PIVOT_LONGER":
		return p.Has(dialect.PivotStatements) && (startsWordOperand(next) || isString(next))
	case "DESCRIBE", "SUMMARIZE", "SHOW":
		return p.Has(dialect.CommandQueries) && i > 0 && p.Tokens[i-1].Upper == "(" &&
			next.Kind == token.Word && next.Infix == dialect.None && next.Upper != "AS"
	default:
		return p.macroClauseAt(i) == "WITH" || t.Kind == token.Macro && next.Upper == "(" && p.setOperatorAt(int(next.Closer)+1) > 0
	}
}

func (p *parser) continuesQuery(i int) bool {
	switch p.token(i).Upper {
	case "ORDER", "LIMIT", "OFFSET", "FETCH", "|>":
		return true
	}
	return p.setOperatorAt(i) > 0
}

func (p *parser) wholeQuery() *ast.Node {
	n := p.query()
	p.accept(";")
	return n
}

func (p *parser) subquery() *ast.Node {
	f := p.begin()
	p.expect("(")
	if p.atCommand() {
		p.push(p.command(false))
	} else {
		p.push(p.query())
	}
	p.expect(")")
	return p.finish(f, ast.Subquery, "")
}

func (p *parser) query() *ast.Node {
	outer := p.enter()
	var with, functions *ast.Node
	if p.atInlineFunction() {
		functions = p.inlineFunctions()
	}
	if p.at("WITH") {
		with = p.with()
	} else if p.macroClauseAt(p.pos) == "WITH" {
		with = p.macroClause((*parser).cteList)
	}
	n := p.setOperations(unionLevel, true)
	if p.tok.Kind != token.Symbol {
		n = p.withTail(n)
	}
	if with != nil {
		n = p.withCTEs(n, with)
	}
	if functions != nil {
		n = p.asQuery(n)
		p.addToQuery(n, functions)
		n.Span.Start = functions.Span.Start
	}
	if p.at("|>") {
		f := p.beginWith(n)
		for p.accept("|>") {
			p.push(p.pipeOperator())
		}
		n = p.finish(f, ast.Pipe, "")
	}
	p.leave(outer)
	return n
}

func (p *parser) pipeOperator() *ast.Node {
	switch f, from := p.begin(), p.pos; {
	case p.joinWords() > 0:
		return p.wrap(ast.Syntax, "JOIN", p.join())
	case p.setOperator():
		p.push(p.keywords(ast.Keyword, from))
		return p.finishWith(f, ast.Syntax, p.Tokens[from].Upper, p.listOf(ast.List, (*parser).subquery))
	case !p.atRule(dialect.PipeOperator):
		p.expected("a pipe operator")
	}
	return p.rule(dialect.PipeOperator)
}

// withTail adds the clauses that apply to a whole query.
func (p *parser) withTail(n *ast.Node) *ast.Node {
	f := p.begin()
	if p.clauses(f, ast.OrderBy, ast.Offset); len(p.pushed(f)) == 0 {
		return n
	}
	n = p.asQuery(n)
	for _, clause := range p.pushed(f) {
		p.addToQuery(n, clause)
	}
	if p.Limit == dialect.Top && n.Kind != ast.Select && n.Child(ast.Limit) != nil && n.Child(ast.Offset) == nil {
		p.misplaced(n.Child(ast.Limit))
	}
	p.stack, n.Span.End = p.stack[:f.mark], p.contentEnd()
	return n
}

// asQuery puts a macro in parentheses, so that it can have clauses.
func (p *parser) asQuery(n *ast.Node) *ast.Node {
	if n.IsQuery() {
		return n
	}
	return p.wrap(ast.Subquery, "", n)
}

func (p *parser) withCTEs(n, with *ast.Node) *ast.Node {
	n = p.asQuery(n)
	at := 0
	if n.Kind == ast.Subquery {
		at = 1
	}
	n.Kids, n.Span.Start = slices.Insert(n.Kids, at, with), with.Span.Start
	return n
}

// The precedences of set operators.
const (
	unionLevel = 1 + iota
	intersectLevel
)

// setOperatorAt gives the precedence of the set operator at a position, or 0.
func (p *parser) setOperatorAt(i int) int {
	for limit := i + 2; i <= limit; i++ {
		switch p.token(i).Upper {
		case "UNION", "EXCEPT", "MINUS":
			return unionLevel
		case "INTERSECT":
			return intersectLevel
		case "LEFT", "FULL", "INNER", "OUTER":
		default:
			return 0
		}
	}
	return 0
}

// setOperator consumes a set operator, but for its list of columns.
func (p *parser) setOperator() bool {
	if p.setOperatorAt(p.pos) == 0 {
		return false
	}
	for p.acceptAny("UNION", "EXCEPT", "MINUS", "INTERSECT") == "" {
		p.next()
	}
	p.acceptAny("ALL", "DISTINCT")
	p.accept("STRICT")
	if !p.acceptWords("BY", "NAME") {
		p.accept("CORRESPONDING")
	}
	return true
}

func (p *parser) setOperations(level int, first bool) *ast.Node {
	left := p.queryOperand(first)
	for found := p.setOperatorAt(p.pos); found >= level; found = p.setOperatorAt(p.pos) {
		f, from := p.beginWith(left), p.pos
		p.setOperator()
		operator := p.wordsSince(from)
		if columns := p.pos; p.acceptWords("BY", "(") || p.acceptWords("ON", "(") {
			p.seek(int(p.Tokens[p.pos-1].Closer) + 1)
			operator += " " + p.Tokens[columns].Upper + " " + p.sourceSince(columns+1)
		}
		p.link()
		left = p.finishWith(f, ast.SetOp, operator, p.setOperations(found+1, false))
	}
	return left
}

func (p *parser) queryOperand(first bool) *ast.Node {
	switch {
	case p.at("SELECT"), p.at("FROM") && p.Has(dialect.FromFirst):
		return p.selectOperand(first)
	case p.at("("):
		return p.subquery()
	case p.at("VALUES"):
		return p.valuesOperand()
	case p.at("TABLE") && isName(p.peek(1)):
		f := p.begin()
		p.next()
		return p.selectAll(p.finishWith(f, ast.Table, "", p.tableName()))
	case !first && (p.at("WITH") || p.macroClauseAt(p.pos) == "WITH"):
		return p.wrap(ast.Subquery, "", p.query())
	case p.tok.Kind == token.Macro:
		return p.macro()
	case p.tok.Kind == token.Word && p.Has(dialect.PivotStatements):
		switch p.tok.Upper {
		case "PIVOT", "PIVOT_WIDER":
			return p.pivotStatement("PIVOT")
		case "UNPIVOT", "PIVOT_LONGER":
			return p.pivotStatement("UNPIVOT")
		}
	}
	p.expected("a query")
	return nil
}

func (p *parser) selectOperand(first bool) *ast.Node {
	n := p.selectCore()
	inSetOperation := !first || p.setOperatorAt(p.pos) > 0
	if inSetOperation && p.Limit != dialect.Top && !p.Has(dialect.LocalOrder) && n.Child(ast.Limit) != nil {
		return p.wrap(ast.Subquery, "", n) // its TOP will be printed as a LIMIT, which must stay its own
	}
	return n
}

// valuesOperand reads VALUES, which with an alias stands for a SELECT from them.
func (p *parser) valuesOperand() *ast.Node {
	values := p.values()
	if !p.at("AS") || !p.Has(dialect.BareValues) {
		return values
	}
	table := p.beginWith(p.wrap(ast.Subquery, "", values))
	return p.selectAll(p.finishWith(table, ast.Table, "", p.tableAlias()))
}

// selectAll makes the query that a table alone stands for.
func (p *parser) selectAll(table *ast.Node) *ast.Node {
	return ast.New(ast.Select, "", impliedStar(table), p.wrap(ast.From, "", table)).At(table)
}

// impliedStar gives the projections of a query that has none written.
func impliedStar(at *ast.Node) *ast.Node {
	return ast.New(ast.Projections, "", &ast.Node{Kind: ast.Star, Span: at.Span})
}

func (p *parser) values() *ast.Node {
	f := p.begin()
	p.next()
	p.commas((*parser).valuesRow)
	return p.finish(f, ast.Values, "")
}

func (p *parser) valuesRow() *ast.Node {
	f := p.begin()
	switch {
	case p.atMacroCall():
		return p.macro()
	case p.at("(") && p.afterCloser(p.tok).Infix == dialect.None, p.peek(1).Upper == "(" && p.accept("ROW"):
		p.enclosed("(", ")", (*parser).element)
	default:
		p.push(p.expr())
	}
	return p.finish(f, ast.Tuple, "")
}
