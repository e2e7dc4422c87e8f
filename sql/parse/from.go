package parse

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

func (p *parser) from() *ast.Node {
	f := p.begin()
	p.next()
	p.push(p.table())
	p.joins(true)
	return p.finish(f, ast.From, "")
}

func (p *parser) joins(commas bool) {
	for {
		switch f := p.begin(); {
		case commas && p.accept(","):
			if p.endsList() {
				return
			}
			p.push(p.finishWith(f, ast.Join, ",", p.table()))
		case p.atWords("LATERAL", "VIEW"):
			p.push(p.lateralView())
		case p.joinWords() > 0:
			p.push(p.join())
		default:
			return
		}
	}
}

// joinWords gives the number of words of the join operator at the token, or 0.
func (p *parser) joinWords() int {
	const most = 6
	for i := range most {
		switch word := p.peek(i).Upper; word {
		case "JOIN", "STRAIGHT_JOIN":
			return i + 1
		case "APPLY":
			if i == 1 {
				return 2
			}
			return 0
		case "LEFT", "RIGHT", "FULL", "INNER", "OUTER", "CROSS", "NATURAL", "SEMI", "ANTI", "ASOF", "POSITIONAL", "ANY", "ALL", "ARRAY":
		case "GLOBAL", "PASTE":
			if !p.Has(dialect.LocalOrder) {
				return 0
			}
		case "HASH", "LOOP", "MERGE", "REMOTE", "DIRECTED":
			if i == 0 {
				return 0
			}
		default:
			if p.macroClauseAt(p.pos+i) == "JOIN" {
				return i + 1
			}
			return 0
		}
	}
	return 0
}

func (p *parser) join() *ast.Node {
	f, from := p.begin(), p.pos
	p.seek(from + p.joinWords() - 1)
	if p.tok.Kind == token.Macro {
		operator := "JOIN"
		if p.pos > from {
			operator = p.wordsSince(from) + " JOIN"
		}
		n := p.macroClause(func(p *parser) *ast.Node { return p.joinBody(p.begin(), operator) })
		n.Span.Start = f.start
		return n
	}
	p.next()
	operator := p.wordsSince(from)
	if p.pos > from+1 && p.Tokens[p.pos-2].Upper == "ARRAY" {
		p.commas((*parser).item)
		return p.finish(f, ast.ArrayJoin, operator)
	}
	return p.joinBody(f, operator)
}

func (p *parser) joinBody(f frame, operator string) *ast.Node {
	table := p.table()
	if p.joinWords() > 0 && p.awaitsCondition(operator) {
		outer, nested := p.enter(), p.beginWith(table)
		p.joins(false)
		table = p.wrap(ast.Table, "", p.finish(nested, ast.Joined, ""))
		p.leave(outer)
	}
	p.push(table)
	p.rules(dialect.JoinSuffix)
	switch using := p.begin(); {
	case p.at("ON"):
		p.push(p.keywordAndExpr(ast.On))
	case p.at("USING") && !p.atRule(dialect.QueryClause):
		if p.next(); p.at("(") {
			p.enclosed("(", ")", (*parser).element)
		} else {
			p.commas((*parser).column)
		}
		p.push(p.finish(using, ast.Using, ""))
	}
	return p.finish(f, ast.Join, operator)
}

// awaitsCondition reports whether the joins that follow are nested in this one, as in a JOIN b JOIN c ON x ON y:
// whether, before the FROM ends, conditions come to outnumber them.
func (p *parser) awaitsCondition(operator string) bool {
	if join := (ast.Node{Text: operator}); join.HasWord("CROSS") || join.HasWord("NATURAL") || join.HasWord("APPLY") || join.HasWord("POSITIONAL") {
		return false
	}
	const reach = 2000 // tokens; keeps a long run of joins without conditions linear
	for i, open := p.pos, 0; i < p.pos+reach; i++ {
		switch t := p.token(i); t.Upper {
		case "(":
			i = int(t.Closer)
		case "JOIN":
			if before := p.Tokens[i-1].Upper; before != "CROSS" && before != "NATURAL" {
				open++
			}
		case "ON", "USING":
			if open--; open < 0 {
				return t.Upper == "ON" && p.token(i+1).Upper != "CONFLICT" && p.token(i+1).Upper != "DUPLICATE" || p.token(i+1).Upper == "("
			}
		case ")", ",", ";", "SELECT", "WHERE", "GROUP", "ORDER":
			return false
		default:
			if t.Kind == token.End {
				return false
			}
			if p.macroClauseAt(i) == "JOIN" {
				open++
			}
		}
	}
	return false
}

func (p *parser) lateralView() *ast.Node {
	f, from := p.begin(), p.pos
	p.seek(from + 2)
	p.accept("OUTER")
	operator := p.wordsSince(from)
	table := p.beginWith(p.primary())
	alias := p.begin()
	if p.atBareAlias() {
		p.push(p.ident())
	} else {
		p.push(p.empty())
	}
	if p.accept("AS") || p.atBareAlias() {
		p.commas((*parser).ident)
	}
	if named := p.finish(alias, ast.TableAlias, ""); len(named.Kids) > 1 || named.Kids[0].Kind != ast.Empty {
		p.push(named)
	}
	return p.finishWith(f, ast.Join, operator, p.finish(table, ast.Table, ""))
}

// table reads a source with its alias and all else that applies to it alone.
func (p *parser) table() *ast.Node {
	outer, f := p.enter(), p.begin()
	var flags ast.Flags
	var alias *ast.Node
	if p.peek(1).Upper == ":" && isName(p.tok) && p.Has(dialect.PrefixAliases) {
		alias = p.wrap(ast.TableAlias, "", p.ident())
		p.next()
	}
	if p.accept("LATERAL") {
		flags = ast.Lateral
	}
	if p.at("ONLY") && p.Has(dialect.InheritedTables) && isName(p.peek(1)) {
		p.next()
		flags |= ast.Only
	}
	p.push(p.source())
	p.push(alias)
	for aliased := alias != nil; p.tok.Kind != token.Symbol || p.at("("); {
		if read := p.tableOperator(); read != nil {
			p.link()
			operand := flagged(p.finish(f, ast.Table, ""), flags)
			p.push(read(p, operand))
			flags, aliased = 0, false
		} else if p.atRule(dialect.TableSuffix) {
			p.push(p.rule(dialect.TableSuffix))
		} else if !aliased && (p.at("AS") || p.atBareAlias() && !p.atRule(dialect.JoinSuffix) || p.tok.Kind == token.String) {
			p.push(p.tableAlias())
			aliased = true
		} else {
			break
		}
	}
	p.leave(outer)
	return flagged(p.finish(f, ast.Table, ""), flags)
}

// tableOperator gives the reader of the operator at the token that makes a new table of the one before it, or nil.
func (p *parser) tableOperator() func(*parser, *ast.Node) *ast.Node {
	switch {
	case (p.at("PIVOT") || p.at("UNPIVOT")) && (p.peek(1).Upper == "(" || p.peek(2).Upper == "NULLS"):
		return (*parser).pivot
	case p.atRule(dialect.RowPattern):
		return func(p *parser, table *ast.Node) *ast.Node {
			f := p.beginWith(table)
			return p.finishWith(f, ast.Match, "", p.rule(dialect.RowPattern))
		}
	}
	return nil
}

func (p *parser) tableAlias() *ast.Node {
	f := p.begin()
	if p.accept("AS"); p.at("(") {
		p.push(p.empty())
	} else if p.tok.Kind == token.Macro {
		p.push(p.ident())
	} else {
		p.push(p.aliasIdent())
	}
	if p.at("(") && !p.atRule(dialect.TableSuffix) {
		p.enclosed("(", ")", (*parser).identOrDef)
	}
	return p.finish(f, ast.TableAlias, "")
}

func (p *parser) source() *ast.Node {
	switch t := p.tok; {
	case t.Upper == "(":
		return p.parenthesizedSource()
	case t.Upper == "VALUES" && p.Has(dialect.BareValues) && p.atQuery(p.pos):
		return p.wrap(ast.Subquery, "", p.values())
	case isString(t):
		return p.stringLiteral()
	case p.atStage():
		return p.stage()
	case t.Kind == token.Macro && p.peek(1).Upper != ".":
		return p.macro()
	case p.atRule(dialect.Source):
		return p.wrapOperand(p.rule(dialect.Source))
	case t.Upper == ":", t.Upper == "?", t.Kind == token.Param && p.peek(1).Upper != ".":
		return p.primary()
	case !isName(t) && t.Kind != token.Param && !p.atBraceParam():
		p.expected("a table")
	}
	from := p.pos
	name := p.tableName()
	if p.at("[") && p.tok.Kind == token.Symbol { // a nested array: t.orders[0].items
		p.seek(from)
		return p.above(dialect.Sign)
	}
	if p.seek(p.pos - 1); p.pos < from || !p.atCall() || name.Last().Span.Start != p.tok.Start || p.ruleAt(dialect.TableSuffix, p.pos+1) {
		p.next()
		return name
	}
	if p.pos == from {
		return p.call(true)
	}
	for name.Last().Span.Start == p.tok.Start {
		name.Kids = name.Kids[:len(name.Kids)-1]
	}
	name.Span.End = name.Last().Span.End
	return p.method(name, true)
}

func (p *parser) parenthesizedSource() *ast.Node {
	macroEnd := p.pos + 2
	if p.token(macroEnd).Upper == "(" {
		macroEnd = int(p.token(macroEnd).Closer) + 1
	}
	if p.atQuery(p.pos+1) || p.peek(1).Upper == "TABLE" && isName(p.peek(2)) || p.peek(1).Kind == token.Macro && p.token(macroEnd).Upper == ")" {
		return p.subquery()
	}
	f := p.begin()
	p.next()
	p.push(p.table())
	p.joins(true)
	p.expect(")")
	return p.finish(f, ast.Joined, "")
}

// atStage reports whether @stage/path is at the token. Among templates only a path tells it from a macro.
func (p *parser) atStage() bool {
	if !p.Has(dialect.Stages) {
		return false
	}
	i := p.pos + 1
	for p.token(i).Upper == "." && isIdent(p.token(i+1)) {
		i += 2
	}
	return p.tok.Kind == token.Param && p.tok.Value[0] == '@' || p.tok.Kind == token.Macro && p.token(i).Upper == "/"
}

func (p *parser) stage() *ast.Node {
	from := p.pos
	for p.next(); p.adjacent() && p.tok.Kind != token.End && !p.at(",") && !p.at("(") && !p.at(")") && !p.at(";"); {
		p.next()
	}
	return p.verbatim(ast.Param, from)
}
