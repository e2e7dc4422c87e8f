package parse

import "github.com/weftsql/weft/sql/ast"

// over reads OVER and its window, or gives nil.
func (p *parser) over() *ast.Node {
	if !p.at("OVER") || p.peek(1).Upper != "(" && !isName(p.peek(1)) {
		return nil
	}
	f := p.begin()
	if p.next(); p.at("(") {
		return p.finishWith(f, ast.Over, "", p.windowSpec())
	}
	return p.finishWith(f, ast.Over, "", p.ident())
}

func (p *parser) atWindowClause() bool {
	return p.at("WINDOW") && isIdent(p.peek(1)) && p.peek(2).Upper == "AS"
}

func (p *parser) windowDef() *ast.Node {
	f := p.beginWith(p.ident())
	if p.expect("AS"); isName(p.tok) && !p.atFrame() {
		return p.finishWith(f, ast.WindowDef, "", p.wrap(ast.WindowSpec, "", p.ident()))
	}
	return p.finishWith(f, ast.WindowDef, "", p.windowSpec())
}

func (p *parser) atFrame() bool { return p.at("ROWS") || p.at("RANGE") || p.at("GROUPS") }

func (p *parser) windowSpec() *ast.Node {
	f := p.begin()
	p.expect("(")
	if isName(p.tok) && p.peek(1).Upper != "BY" && !p.atFrame() {
		p.push(p.ident())
	}
	if partition := p.begin(); p.acceptWords("PARTITION", "BY") || p.acceptWords("DISTRIBUTE", "BY") {
		p.commas((*parser).expr)
		p.push(p.finish(partition, ast.PartitionBy, ""))
	}
	if p.at("ORDER") || p.at("SORT") {
		p.push(p.orderBy())
	}
	if p.atFrame() {
		p.push(p.windowFrame())
	}
	p.expect(")")
	return p.finish(f, ast.WindowSpec, "")
}

func (p *parser) windowFrame() *ast.Node {
	f, unit := p.begin(), p.next().Upper
	if p.accept("BETWEEN") {
		p.push(p.bound())
		p.expect("AND")
	}
	p.push(p.bound())
	if from := p.pos; p.accept("EXCLUDE") {
		if !p.acceptWords("CURRENT", "ROW") && !p.acceptWords("NO", "OTHERS") {
			p.expectAny("GROUP", "TIES")
		}
		p.push(p.keywords(ast.Keyword, from))
	}
	return p.finish(f, ast.Frame, unit)
}

func (p *parser) bound() *ast.Node {
	f, from := p.begin(), p.pos
	if p.acceptWords("CURRENT", "ROW") || p.acceptWords("UNBOUNDED", "PRECEDING") || p.acceptWords("UNBOUNDED", "FOLLOWING") {
		return p.keywords(ast.Bound, from)
	}
	p.push(p.expr())
	return p.finish(f, ast.Bound, p.expectAny("PRECEDING", "FOLLOWING"))
}
