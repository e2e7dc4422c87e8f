package parse

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

func (p *parser) joins(commas bool) {
	for {
		switch {
		case commas && p.accept(","):
			if p.endsList() {
				return
			}
			f := p.begin()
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
		case "HASH", "LOOP", "MERGE", "REMOTE", "DIRECTED":
			if i == 0 {
				return 0
			}
		default:
			if p.macroClauseAt(p.pos+i) == "JOIN" {
				return i + 1
			}
			if !slices.Contains(p.JoinWords, word) {
				return 0
			}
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
		} else if !isName(p.tok) {
			p.expected(`"("`)
		} else {
			p.commas((*parser).element)
		}
		p.push(p.finish(using, ast.Using, ""))
	}
	return p.finish(f, ast.Join, operator)
}

// awaitsCondition reports whether the joins that follow are nested in this one, as in a JOIN b JOIN c ON x ON y:
// whether, before the FROM ends, conditions come to outnumber them.
func (p *parser) awaitsCondition(operator string) bool {
	if slices.ContainsFunc(strings.Fields(operator), takesNoCondition) {
		return false
	}
	const reach = 2000 // tokens; keeps a long run of joins without conditions linear
	for i, open := p.pos, 0; i < p.pos+reach; i++ {
		switch t := p.token(i); t.Upper {
		case "(":
			i = int(t.Closer)
		case "JOIN":
			if !takesNoCondition(p.Tokens[i-1].Upper) {
				open++
			}
		case "ON", "USING":
			if open--; open < 0 {
				next := p.token(i + 1).Upper
				return next == "(" || t.Upper == "ON" && next != "CONFLICT" && next != "DUPLICATE"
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

func takesNoCondition(joinWord string) bool {
	return joinWord == "CROSS" || joinWord == "NATURAL" || joinWord == "APPLY" || joinWord == "POSITIONAL"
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
