package parse

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

// collection reads ARRAY[...], MAP {...} or a value with its type in angle brackets, and gives nil for a name.
func (p *parser) collection(next *token.Token) *ast.Node {
	f := p.begin()
	switch {
	case p.at("ARRAY") && next.Upper == "[":
		p.next()
		return flagged(p.array(f), ast.Spelled)
	case p.at("MAP") && next.Upper == "{":
		p.next()
		p.enclosed("{", "}", (*parser).mapEntry)
		return p.finish(f, ast.Map, "")
	case !p.Has(dialect.AngleTypes), p.at("MAP"), p.at("RANGE") && p.peek(3).Upper != ">",
		next.Upper != "<" && (next.Upper != "<>" || !p.at("STRUCT")):
		return nil
	}
	p.push(p.dataType())
	switch {
	case p.at("("):
		return p.finishWith(f, ast.Constructor, "", p.tupleOf((*parser).element))
	case p.at("["):
		return p.finishWith(f, ast.Constructor, "", p.array(p.begin()))
	}
	return p.finishWith(f, ast.TypedLiteral, "", p.stringLiteral())
}

func (p *parser) array(f frame) *ast.Node {
	p.expect("[")
	for !p.accept("]") {
		if p.push(p.element()); p.at("FOR") && len(p.pushed(f)) == 1 {
			return p.comprehension(f)
		}
		if !p.accept(",") && !p.at("]") {
			p.expected(`"," or "]"`)
		}
	}
	return p.finish(f, ast.Array, "")
}

func (p *parser) comprehension(f frame) *ast.Node {
	p.next()
	p.push(p.listOf(ast.Params, (*parser).ident))
	p.expect("IN")
	if p.push(p.expr()); p.accept("IF") {
		p.push(p.expr())
	}
	p.expect("]")
	return p.finish(f, ast.Comprehension, "")
}

func (p *parser) braces() *ast.Node {
	f := p.begin()
	switch {
	case p.atBraceParam():
		return p.braceParam()
	case p.peek(1).Kind == token.Word && p.peek(2).Kind == token.String: // ODBC's {d '2024-01-01'}
		if name := map[string]string{"D": "DATE", "T": "TIME", "TS": "TIMESTAMP"}[p.peek(1).Upper]; name != "" {
			p.next()
			p.push(p.leaf(ast.Type, name))
			p.push(p.stringLiteral())
			p.expect("}")
			return p.finish(f, ast.TypedLiteral, "")
		}
	case p.peek(1).Upper == "FN" && isIdent(p.peek(2)):
		p.seek(p.pos + 2)
		p.push(ast.New(ast.Keyword, "{fn"))
		p.push(p.expr())
		p.expect("}")
		return p.wrapOperand(p.finishWith(f, ast.Syntax, "FN", ast.New(ast.Keyword, "}")))
	}
	p.enclosed("{", "}", (*parser).structField)
	return p.finish(f, ast.Struct, "")
}

func (p *parser) structField() *ast.Node {
	if isIdent(p.tok) && p.peek(1).Upper == ":" {
		return p.pair(p.key())
	}
	key := p.expr()
	if key.Kind == ast.Star {
		return key
	}
	return p.pair(key)
}

func (p *parser) mapEntry() *ast.Node { return p.pair(p.expr()) }

func (p *parser) pair(key *ast.Node) *ast.Node {
	f := p.beginWith(key)
	p.expect(":")
	return p.finishWith(f, ast.Pair, "", p.expr())
}
