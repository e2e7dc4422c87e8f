package parse

import (
	"slices"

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
	if p.accept("AS"); p.at("(") && p.peek(1).Upper != ")" && !p.atRule(dialect.TableSuffix) {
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
		return p.macroSource()
	case p.atRule(dialect.Source):
		return p.wrapOperand(p.rule(dialect.Source))
	case t.Upper == ":", t.Upper == "?", t.Kind == token.Param && p.peek(1).Upper != ".":
		return p.primary()
	case !isName(t) && t.Kind != token.Param && !p.atBraceParam():
		p.expected("a table")
	}
	return p.namedSource()
}

// namedSource reads a table's name, a table function, or a path to a nested array.
func (p *parser) namedSource() *ast.Node {
	from := p.pos
	name := p.tableName()
	last := p.pos - 1
	isHint := !p.Has(dialect.Stages) && p.atRule(dialect.TableSuffix) // t (NOLOCK); a stage's options look like arguments
	switch {
	case p.at("["): // t.orders[0].items
		p.seek(from)
		return p.above(dialect.Sign)
	case !p.at("(") || isHint || name.Last().Kind != ast.Ident || name.Last().Span.Start != p.Tokens[last].Start:
		if p.Has(dialect.InheritedTables) {
			p.accept("*") // with the tables that inherit, as is the default
		}
		return name
	}
	if p.seek(last); last == from {
		return p.call(true)
	}
	name.Kids = slices.DeleteFunc(name.Kids, func(part *ast.Node) bool { return part.Span.Start == p.tok.Start })
	name.Span.End = name.Last().Span.End
	return p.method(name, true)
}

func (p *parser) parenthesizedSource() *ast.Node {
	holdsMacro := p.peek(1).Kind == token.Macro && p.token(p.pastParens(p.pos+2)).Upper == ")"
	if holdsMacro || p.atQuery(p.pos+1) || p.peek(1).Upper == "TABLE" && isName(p.peek(2)) {
		return p.subquery()
	}
	f := p.begin()
	p.next()
	p.push(p.table())
	if p.joins(true); p.Tokens[p.pos-1].Upper == "," {
		p.expected("a table")
	}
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
