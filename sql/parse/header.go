package parse

import (
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/token"
)

func (p *parser) header() *ast.Node {
	f, word := p.begin(), p.next().Upper
	p.enclosed("(", ")", (*parser).property)
	return p.finish(f, ast.Header, word)
}

func (p *parser) property() *ast.Node {
	if p.tok.Kind == token.Macro {
		return p.macro()
	}
	if p.tok.Kind != token.Word {
		p.expected("the name of a property")
	}
	outer, f, name := p.enter(), p.begin(), strings.ToLower(p.next().Value)
	p.acceptAny("=", ":=")
	if p.at(",") || p.at(")") {
		p.expected("a value for " + name)
	}
	p.push(p.propertyValue(name))
	p.leave(outer)
	return p.finish(f, ast.Property, name)
}

func (p *parser) propertyValue(name string) *ast.Node {
	t := p.tok
	if isString(t) || t.Kind == token.Macro && p.peek(1).Upper != "." {
		return p.expr()
	}
	switch name = strings.ToLower(name); {
	case (name == "name" || name == "model") && isIdent(t):
		return p.tableName()
	case name == "kind" && t.Kind == token.Word:
		f := p.begin()
		if p.next(); p.at("(") {
			p.enclosed("(", ")", (*parser).property)
		}
		return p.finish(f, ast.Props, t.Upper)
	case name == "columns" && t.Upper == "(" && isIdent(p.peek(2)):
		return p.tupleOf((*parser).identOrDef)
	case name == "time_data_type":
		return p.dataType()
	case name == "when_matched":
		return p.mergeClauses()
	case p.atBareDate():
		return p.bareDate()
	case (name == "grain" || name == "grains" || name == "references") && p.peek(1).Upper != "," && p.peek(1).Upper != ")":
		value := p.expr()
		if p.at("AS") { // an alias without AS would hide a missing comma
			value = p.aliased(value)
		}
		return value
	case t.Kind == token.Word && (p.peek(1).Upper == "," || p.peek(1).Upper == ")") && !isName(t):
		return p.column()
	}
	return p.element()
}

// atKind tells a kind with its properties from the call of a function.
func (p *parser) atKind() bool {
	word := p.tok.Upper
	return p.atWords("SEED", "(", "PATH") || p.atWords("VIEW", "(", "MATERIALIZED") ||
		p.peek(1).Upper == "(" && (strings.HasPrefix(word, "INCREMENTAL_BY_") || word == "INCREMENTAL_UNMANAGED" || strings.HasPrefix(word, "SCD_TYPE_2"))
}

func (p *parser) atBareDate() bool {
	return p.tok.Kind == token.Number && len(p.tok.Value) == len("2024") && p.peek(1).Upper == "-" &&
		p.peek(2).Kind == token.Number && p.peek(3).Upper == "-"
}

func (p *parser) bareDate() *ast.Node {
	from := p.pos
	for p.tok.Kind == token.Number || p.at("-") || p.at(":") || p.at("+") || p.tok.Kind == token.Word && p.adjacent() {
		p.next()
	}
	return p.verbatim(ast.String, from)
}

func (p *parser) mergeClauses() *ast.Node {
	f, enclosed := p.begin(), p.accept("(")
	for more := true; more; more = p.at("WHEN") {
		if p.push(p.mergeWhen()); p.atWords(",", "WHEN") || enclosed && p.atWords(",", ")") {
			p.next()
		}
	}
	if enclosed {
		p.expect(")")
	}
	return p.finish(f, ast.List, "")
}

func (p *parser) mergeWhen() *ast.Node {
	f := p.begin()
	p.expect("WHEN")
	from := p.pos
	p.accept("NOT")
	if p.expect("MATCHED"); p.accept("BY") {
		p.expectAny("SOURCE", "TARGET")
	}
	match := p.wordsSince(from)
	if p.accept("AND") {
		p.push(p.expr())
	}
	p.expect("THEN")
	return p.finishWith(f, ast.MergeWhen, match, p.mergeAction())
}

func (p *parser) mergeAction() *ast.Node {
	f, from := p.begin(), p.pos
	if p.accept("DELETE") || p.acceptWords("DO", "NOTHING") {
		return p.keywords(ast.MergeAction, from)
	}
	if p.expectAny("UPDATE", "INSERT") == "INSERT" {
		if p.at("(") {
			p.push(p.tupleOf((*parser).column))
		}
		if p.at("*") {
			return p.finishWith(f, ast.MergeAction, "INSERT", p.leaf(ast.Star, ""))
		}
		values := p.begin()
		p.expect("VALUES")
		return p.finishWith(f, ast.MergeAction, "INSERT", p.finishWith(values, ast.Values, "", p.valuesRow()))
	}
	p.expect("SET")
	for p.push(p.assignment()); p.at(",") && p.assignmentAt(p.pos+1); p.push(p.assignment()) {
		p.next()
	}
	return p.finish(f, ast.MergeAction, "UPDATE SET")
}

// assignmentAt tells the next assignment from the next property.
func (p *parser) assignmentAt(i int) bool {
	next := p.token(i + 1).Upper
	return isIdent(p.token(i)) && (next == "." || next == "=") || p.token(i).Kind == token.Macro
}

func (p *parser) assignment() *ast.Node {
	if p.at("*") || p.atMacroCall() {
		return p.primary()
	}
	f := p.beginWith(p.column())
	p.expect("=")
	return p.finishWith(f, ast.Binary, "=", p.expr())
}
