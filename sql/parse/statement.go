package parse

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/token"
)

func (p *parser) script() *ast.Node {
	f := p.begin()
	p.statements("")
	return p.finish(f, ast.Script, "")
}

// statements pushes those up to the closing word, or the end of the text.
func (p *parser) statements(closer string) {
	for p.tok.Kind != token.End && (closer == "" || !p.at(closer)) {
		if p.accept(";") {
			continue
		}
		n := p.statement(closer == "")
		if p.push(n); p.tok.Kind != token.End && !p.at(";") && n.Kind != ast.Jinja && (closer == "" || !p.at(closer)) {
			if n.Kind == ast.Header {
				p.expected(`";" after the header`)
			}
			p.unexpected()
		}
	}
}

func (p *parser) statement(outermost bool) *ast.Node {
	switch t := p.tok; {
	case t.Kind == token.Jinja:
		n := p.leaf(ast.Jinja, t.Value)
		if t.Upper == "JINJA_STATEMENT_BEGIN" {
			n.Flags = ast.Statement
		}
		return n
	case p.templates && (t.Upper == "MODEL" || t.Upper == "AUDIT" || t.Upper == "METRIC") && p.peek(1).Upper == "(":
		return p.header()
	case p.templates && outermost && t.Upper == "ON_VIRTUAL_UPDATE_BEGIN":
		f := p.begin()
		p.next()
		p.statements("ON_VIRTUAL_UPDATE_END")
		p.expect("ON_VIRTUAL_UPDATE_END")
		return p.finish(f, ast.OnVirtualUpdate, "")
	case p.atCommand():
		return p.command(false)
	case t.Kind == token.Word && !p.atQuery(p.pos) && t.Upper != "TABLE":
		p.expected("a statement")
	}
	return p.query()
}
