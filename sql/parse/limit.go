package parse

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

// limitAndOffset reads both in any order and spelling, and pushes the Limit first.
func (p *parser) limitAndOffset(query frame) {
	start := p.begin()
	var limit, offset *ast.Node
	for {
		switch f := p.begin(); {
		case limit == nil && p.at("LIMIT"):
			if limit = p.limit(); offset == nil && limit.Flags == 0 && p.accept(",") {
				offset, limit.Kind = limit, ast.Offset
				limit = p.finishLimit(p.beginWith(p.count()))
			}
		case limit == nil && p.at("FETCH"):
			limit = p.fetch()
		case offset == nil && p.accept("OFFSET"):
			p.push(p.count())
			p.acceptAny("ROW", "ROWS")
			offset = p.finish(f, ast.Offset, "")
		case limit != nil && limit.Flags == 0 && p.at("BY"):
			p.push(p.limitBy(start, limit, offset))
			return
		default:
			for _, clause := range [...]*ast.Node{limit, offset} {
				if clause != nil {
					p.addClause(query, clause)
				}
			}
			return
		}
	}
}

func (p *parser) limitBy(f frame, limit, offset *ast.Node) *ast.Node {
	p.push(ast.New(ast.Keyword, "LIMIT"))
	if p.push(limit.Kids[0]); offset != nil {
		p.push(ast.New(ast.Keyword, "OFFSET"))
		p.push(offset.Kids[0])
	}
	p.push(p.leaf(ast.Keyword, "BY"))
	return p.finishWith(f, ast.Clause, "LIMIT BY", p.listOf(ast.List, (*parser).expr))
}

func (p *parser) limit() *ast.Node {
	f := p.begin()
	p.next()
	p.push(p.count())
	return p.finishLimit(f)
}

func (p *parser) count() *ast.Node {
	if p.at("ALL") {
		return p.leaf(ast.Keyword, "ALL")
	}
	return p.expr()
}

// top reads TOP n, or gives nil.
func (p *parser) top() *ast.Node {
	if !p.at("TOP") || !p.Has(dialect.TopClause) || !startsWordOperand(p.peek(1)) || p.peek(1).Kind == token.Word {
		return nil
	}
	f := p.begin()
	p.next()
	count := p.primary()
	if count.Kind == ast.Paren {
		count = count.Kids[0]
	}
	p.push(count)
	return p.finishLimit(f)
}

func (p *parser) fetch() *ast.Node {
	f := p.begin()
	p.next()
	if p.acceptAny("FIRST", "NEXT"); p.at("ROW") || p.at("ROWS") {
		p.push(p.alloc(ast.Number, "1", p.tok.Start))
	} else {
		p.push(p.count())
	}
	percent := p.percent()
	p.acceptAny("ROW", "ROWS")
	p.accept("ONLY")
	return flagged(p.finishLimit(f), percent)
}

func (p *parser) percent() ast.Flags {
	if p.acceptAny("PERCENT", "%") != "" {
		return ast.Percent
	}
	return 0
}

func (p *parser) finishLimit(f frame) *ast.Node {
	flags := p.percent()
	if p.acceptWords("WITH", "TIES") {
		flags |= ast.WithTies
	}
	return flagged(p.finish(f, ast.Limit, ""), flags)
}
