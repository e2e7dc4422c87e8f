package parse

import (
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

// selectCore reads one SELECT up to its ORDER BY, which may be that of a UNION.
func (p *parser) selectCore() *ast.Node {
	f := p.begin()
	var from, top *ast.Node
	if p.at("FROM") {
		from = p.from()
	}
	if p.accept("SELECT") {
		top = p.selectOptions()
		p.push(p.projections())
	} else {
		p.push(impliedStar(from))
	}
	p.push(from)
	last := ast.Qualify
	if p.Has(dialect.LocalOrder) {
		last = ast.Offset
	}
	p.clauses(f, ast.Into, last)
	n := p.finish(f, ast.Select, "")
	if top != nil {
		p.addToQuery(n, top)
	}
	return n
}

// addToQuery puts a clause in its place in a query that has none of its kind yet.
func (p *parser) addToQuery(query, clause *ast.Node) {
	if clause.Kind == ast.MacroClause {
		query.Kids = append(query.Kids, clause)
		return
	}
	if clause.Kind != ast.Clause && query.Child(clause.Kind) != nil {
		p.misplaced(clause)
	}
	query.Kids = query.WithClause(clause).Kids
}

// selectOptions reads what stands between SELECT and the projections. It gives TOP, which belongs at the end.
func (p *parser) selectOptions() (top *ast.Node) {
	if p.tok.Kind == token.Hint {
		p.push(p.leaf(ast.Hint, p.tok.Value))
	}
	top = p.top()
	if f := p.begin(); p.accept("DISTINCT") {
		if p.accept("ON") {
			p.enclosed("(", ")", (*parser).expr)
		}
		p.push(p.finish(f, ast.Distinct, ""))
	} else if p.at("ALL") && startsExpr(p.peek(1)) || p.atWords("ALL", "AS") {
		p.next()
	}
	for i := 0; i < len(p.Modifiers); i++ {
		if from := p.pos; strings.HasPrefix(p.Modifiers[i], p.tok.Upper) && p.acceptWords(strings.Fields(p.Modifiers[i])...) {
			p.push(p.keywords(ast.Modifier, from))
			i = -1
		}
	}
	if top == nil {
		top = p.top()
	}
	return top
}

func (p *parser) projections() *ast.Node {
	if (p.at("FROM") || p.at(")") || p.tok.Kind == token.End) && p.Has(dialect.EmptySelect) {
		return p.alloc(ast.Projections, "", p.tok.Start)
	}
	return p.listOf(ast.Projections, (*parser).projection)
}

func (p *parser) projection() *ast.Node {
	sign, named := p.peek(1).Upper, isName(p.tok) && p.tok.Kind != token.Macro || p.tok.Kind == token.String
	if named && (sign == ":" && p.Has(dialect.PrefixAliases) || sign == "=" && p.Has(dialect.EqualsAliases)) {
		f, name := p.begin(), p.aliasIdent()
		if p.next(); sign == "=" {
			p.push(p.above(dialect.Like)) // a second = would make the printed value an alias again
		} else {
			p.push(p.expr())
		}
		return p.finishWith(f, ast.Alias, "", name)
	}
	return p.item()
}

// endsList reports whether the comma before the token was a trailing one.
func (p *parser) endsList() bool {
	switch p.tok.Upper {
	case "LIMIT", "QUALIFY", "OFFSET":
		return startsWordOperand(p.peek(1))
	case "WINDOW":
		return p.atWindowClause()
	case "FOR":
		return true
	case "WITH":
		return p.peek(1).Upper != "("
	case ",", "AND", "OR", "IN":
		return false
	}
	return !startsExpr(p.tok) || p.macroClauseAt(p.pos) != ""
}

// clauseKind gives the kind of the clause that starts at the token, or Invalid.
func (p *parser) clauseKind() ast.Kind {
	if p.atRule(dialect.QueryClause) {
		return ast.Clause
	}
	word := p.tok.Upper
	if p.tok.Kind == token.Macro {
		word, _, _ = strings.Cut(p.macroClauseAt(p.pos), "_")
	}
	switch word {
	case "INTO":
		return ast.Into
	case "FROM":
		return ast.From
	case "WHERE":
		return ast.Where
	case "GROUP":
		return ast.GroupBy
	case "HAVING":
		return ast.Having
	case "WINDOW":
		return ast.Windows
	case "QUALIFY":
		return ast.Qualify
	case "ORDER":
		return ast.OrderBy
	case "LIMIT", "FETCH":
		return ast.Limit
	case "OFFSET":
		return ast.Offset
	}
	return ast.Invalid
}

// mostClauses is more than any query has, and keeps the search among them short.
const mostClauses = 64

// clauses pushes the clauses of the kinds from first to last, and those of the dialect's rules.
func (p *parser) clauses(f frame, first, last ast.Kind) {
	for {
		kind := p.clauseKind()
		switch {
		case len(p.pushed(f)) > mostClauses:
			p.unexpected()
		case kind == ast.Clause:
			clause := p.rule(dialect.QueryClause)
			clause.Kind = ast.Clause
			p.push(clause)
		case kind < first || kind > last:
			return
		case p.tok.Kind == token.Macro:
			p.push(p.macroClause(func(p *parser) *ast.Node { return p.clauseBody(p.begin(), kind) }))
		case kind == ast.Limit || kind == ast.Offset:
			p.limitAndOffset(f)
		default:
			p.addClause(f, p.clause(kind))
		}
	}
}

// addClause pushes a clause, which must be the first of its kind and in its place.
func (p *parser) addClause(f frame, clause *ast.Node) {
	for _, earlier := range p.pushed(f) {
		swappable := clause.Kind == ast.Into || clause.Kind == ast.Windows && earlier.Kind == ast.Qualify
		if earlier.Kind == clause.Kind || earlier.Kind > clause.Kind && earlier.Kind < ast.Clause && !swappable {
			p.misplaced(clause)
		}
	}
	p.push(clause)
}

func (p *parser) misplaced(clause *ast.Node) {
	start, end := clause.Range()
	panic(&Error{Start: start, End: end, Message: "syntax error: this clause is repeated or out of order"})
}

func (p *parser) clause(kind ast.Kind) *ast.Node {
	if kind == ast.From {
		return p.from()
	}
	f := p.begin()
	if p.next(); kind == ast.GroupBy || kind == ast.OrderBy {
		p.expect("BY")
	}
	return p.clauseBody(f, kind)
}

// clauseBody reads what follows a clause's keywords, or the macro that stands for them.
func (p *parser) clauseBody(f frame, kind ast.Kind) *ast.Node {
	text := ""
	switch kind {
	case ast.Into:
		if isName(p.peek(1)) {
			text = p.acceptAny("TEMP", "TEMPORARY", "UNLOGGED")
		}
		p.accept("TABLE")
		p.commas((*parser).tableName)
	case ast.GroupBy:
		p.groupBy()
	case ast.Windows:
		p.commas((*parser).windowDef)
	case ast.OrderBy:
		p.commas((*parser).ordered)
	default:
		p.push(p.expr())
	}
	return p.finish(f, kind, text)
}

func (p *parser) groupBy() {
	if next := p.peek(1); p.at("DISTINCT") {
		p.push(p.leaf(ast.Modifier, "DISTINCT"))
	} else if p.at("ALL") && startsWordOperand(next) &&
		next.Kind != token.Macro && next.Roles&dialect.StartsRule == 0 && next.Upper != "WINDOW" {
		p.next() // the default, when items follow
	}
	if !p.at("WITH") {
		p.commas((*parser).groupingItem)
	}
	if p.atWords("GROUPING", "SETS") {
		p.push(flagged(p.groupingItem(), ast.Outside))
	}
	for from := p.pos; p.acceptWords("WITH", "ROLLUP") || p.acceptWords("WITH", "CUBE") || p.acceptWords("WITH", "TOTALS"); from = p.pos {
		p.push(p.keywords(ast.Modifier, from))
	}
}

func (p *parser) groupingItem() *ast.Node {
	f, from := p.begin(), p.pos
	switch {
	case p.at("ALL"):
		return p.leaf(ast.Keyword, "ALL")
	case p.acceptWords("GROUPING", "SETS"), p.peek(1).Upper == "(" && p.acceptAny("ROLLUP", "CUBE") != "":
		outer, words := p.enter(), p.wordsSince(from)
		p.enclosed("(", ")", (*parser).groupingItem)
		p.leave(outer)
		return p.finish(f, ast.Grouping, words)
	}
	n := p.element()
	if p.at("ASC") || p.at("DESC") {
		return p.direction(n)
	}
	return n
}

func (p *parser) orderBy() *ast.Node {
	if !p.at("SORT") && !p.at("ORDER") {
		p.expected("ORDER BY")
	}
	return p.clause(ast.OrderBy)
}

func (p *parser) ordered() *ast.Node {
	if p.at("ALL") && p.peek(1).Upper != "(" {
		return p.direction(p.leaf(ast.Keyword, "ALL"))
	}
	return p.direction(p.element())
}

func (p *parser) direction(n *ast.Node) *ast.Node {
	f := p.beginWith(n)
	direction := p.acceptAny("ASC", "DESC")
	if from := p.pos; p.at("USING") && p.peek(1).Infix == dialect.Compare {
		p.seek(from + 2)
		direction = p.wordsSince(from)
	}
	var flags ast.Flags
	if p.acceptWords("NULLS", "FIRST") {
		flags = ast.NullsFirst
	} else if p.acceptWords("NULLS", "LAST") {
		flags = ast.NullsLast
	}
	p.rules(dialect.OrderSuffix)
	return flagged(p.finish(f, ast.Ordered, direction), flags)
}
