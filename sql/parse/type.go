package parse

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

func (p *parser) dataType() *ast.Node {
	outer := p.enter()
	n := p.baseType()
	for p.closedAngles == 0 && p.atArraySuffix() {
		f := p.beginWith(n)
		if p.accept("ARRAY"); p.accept("[") {
			if p.tok.Kind == token.Number {
				p.push(p.primary())
			}
			p.expect("]")
		}
		p.link()
		n = p.finish(f, ast.Type, "ARRAY")
	}
	p.leave(outer)
	return n
}

func (p *parser) atArraySuffix() bool {
	return p.Has(dialect.SuffixTypes) &&
		(p.at("ARRAY") || p.atWords("[", "]") || p.at("[") && p.peek(1).Kind == token.Number && p.peek(2).Upper == "]")
}

func (p *parser) baseType() *ast.Node {
	f, name := p.begin(), ""
	switch {
	case p.tok.Kind == token.Macro:
		return p.macro()
	case !isName(p.tok) && !p.at("UNION"):
		p.expected("a type")
	case p.tok.Kind != token.Word, p.peek(1).Upper == "." && isIdent(p.peek(2)):
		p.push(p.name())
	default:
		name = p.typeName()
	}
	switch {
	case p.at("(") && !p.atQuery(p.pos+1):
		p.enclosed("(", ")", (*parser).typeParameter)
	case p.at("<") && isNested(name):
		p.next()
		p.commas((*parser).typeParameter)
		p.closeAngle()
	case p.at("<>") && name == "STRUCT":
		p.next()
	}
	if from := p.pos; name != "" && p.closedAngles == 0 && p.typeSuffix() {
		name += " " + p.wordsSince(from)
	}
	return p.finish(f, ast.Type, name)
}

func isNested(name string) bool {
	return name == "ARRAY" || name == "STRUCT" || name == "MAP" || name == "RANGE"
}

func (p *parser) closeAngle() {
	if !p.at(">") && !p.at(">>") && !p.at(">>>") {
		p.expected(`">"`)
	}
	if p.closedAngles++; p.closedAngles == len(p.tok.Upper) {
		p.next()
		p.closedAngles = 0
	}
}

func (p *parser) typeName() string {
	from := p.pos
	first := p.next()
	switch first.Upper {
	case "DOUBLE":
		p.accept("PRECISION")
	case "NATIONAL":
		p.acceptAny("CHARACTER", "CHAR")
		p.accept("VARYING")
	case "CHARACTER", "CHAR", "NCHAR", "BIT", "BINARY":
		p.accept("VARYING")
	case "SIGNED", "UNSIGNED":
		p.acceptAny("INTEGER", "INT")
	case "INTERVAL":
		if dialect.IsUnit(p.tok.Upper) {
			return "INTERVAL " + p.unit().Text
		}
	}
	if p.Has(dialect.CasedTypes) && p.pos == from+1 {
		return first.Value
	}
	return p.wordsSince(from)
}

func (p *parser) typeSuffix() bool {
	return p.tok.Kind == token.Word && (p.acceptWords("WITH", "TIME", "ZONE") || p.acceptWords("WITHOUT", "TIME", "ZONE") ||
		p.acceptWords("WITH", "LOCAL", "TIME", "ZONE") || p.accept("UNSIGNED"))
}

func (p *parser) typeParameter() *ast.Node {
	f, next := p.begin(), p.peek(1)
	switch {
	case p.tok.Kind == token.Number && next.Kind == token.Word: // VARCHAR(10 CHAR)
		from := p.pos
		p.seek(from + 2)
		return p.verbatim(ast.Keyword, from)
	case p.tok.Kind == token.Number, isString(p.tok), p.at("-"):
		return p.expr()
	case next.Upper == "=" && isIdent(p.tok):
		return p.namedArg((*parser).expr)
	case next.Upper == ":", isIdent(next) && !p.atTwoWordType():
		return p.columnDef()
	}
	n := p.dataType()
	if p.acceptWords("NOT", "NULL") {
		p.push(p.empty())
		p.push(n)
		return p.finishWith(f, ast.ColumnDef, "", p.keywords(ast.Keyword, p.pos-2))
	}
	return n
}

func (p *parser) atTwoWordType() bool {
	switch second := p.peek(1).Upper; second {
	case "PRECISION", "VARYING", "WITH", "WITHOUT", "NOT":
		return true
	default:
		return p.at("INTERVAL") && dialect.IsUnit(second)
	}
}

func (p *parser) columnDef() *ast.Node {
	f := p.beginWith(p.aliasIdent())
	p.accept(":")
	p.push(p.dataType())
	p.rules(dialect.ColumnSuffix)
	return p.finish(f, ast.ColumnDef, "")
}

// identOrDef reads a name, with its type if one follows.
func (p *parser) identOrDef() *ast.Node {
	if p.atMacroCall() {
		return p.macro()
	}
	if isIdent(p.peek(1)) {
		return p.columnDef()
	}
	return p.aliasIdent()
}
