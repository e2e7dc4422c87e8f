package parse

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

func (p *parser) atInlineFunction() bool {
	return p.Has(dialect.InlineFunctions) && p.atWords("WITH", "FUNCTION") && isName(p.peek(2))
}

// inlineFunctions reads the functions that a query defines for itself. They can read no table and no column, so their
// text is all that is kept.
func (p *parser) inlineFunctions() *ast.Node {
	f, from := p.begin(), p.pos
	p.next()
	for more := true; more; more = p.accept(",") {
		p.expect("FUNCTION")
		p.skipRoutine()
	}
	return p.finishWith(f, ast.Clause, "WITH FUNCTION", p.verbatim(ast.Verbatim, from))
}

// skipRoutine skips a signature and then a body: RETURN value, a block, or a string in another language.
func (p *parser) skipRoutine() {
	for blocks := 0; p.tok.Kind != token.End; {
		switch {
		case blocks == 0 && (p.accept("RETURN") || p.accept("AS")):
			p.expr()
			return
		case p.accept("END"):
			if p.acceptAny("IF", "LOOP", "WHILE", "REPEAT") != "" {
				continue
			}
			p.accept("CASE")
			if blocks--; blocks == 0 {
				return
			}
		case p.accept("BEGIN"), p.accept("CASE"):
			blocks++
		default:
			p.next()
		}
	}
	p.expected("the body of the function")
}
