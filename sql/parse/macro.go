package parse

import (
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

func (p *parser) atMacroCall() bool { return p.tok.Kind == token.Macro && p.peek(1).Upper == "(" }

// macroClauseAt gives the name of the clause operator at a position, such as WHERE, or "".
func (p *parser) macroClauseAt(i int) string {
	if t := p.token(i); t.Kind == token.Macro && p.token(i+1).Upper == "(" {
		switch name := strings.ToUpper(t.Value); name {
		case "WITH", "JOIN", "WHERE", "GROUP_BY", "HAVING", "ORDER_BY", "LIMIT":
			return name
		}
	}
	return ""
}

func (p *parser) macroClause(body func(*parser) *ast.Node) *ast.Node {
	f, name := p.begin(), p.macroClauseAt(p.pos)
	p.seek(p.pos + 2)
	p.push(p.expr())
	p.expect(")")
	return p.finishWith(f, ast.MacroClause, name, body(p))
}

// macro reads @name or @name(arguments).
func (p *parser) macro() *ast.Node {
	if !p.atMacroCall() {
		return p.ident()
	}
	f, name := p.begin(), p.next().Value
	p.enclosed("(", ")", (*parser).macroArgument)
	return p.finish(f, ast.MacroCall, name)
}

// macroSource reads a macro that gives a table, or the start of its name: @IF(c, a, b).orders.
func (p *parser) macroSource() *ast.Node {
	n := p.macro()
	if !p.at(".") {
		return n
	}
	f := p.beginWith(n)
	for p.accept(".") {
		p.push(p.ident())
	}
	return p.finish(f, ast.Name, "")
}

func (p *parser) macroArgument() *ast.Node {
	outer := p.enter()
	var n *ast.Node
	switch {
	case p.atNamedArg():
		n = p.namedArg((*parser).macroArgument)
	case p.atKind():
		n = p.propertyValue("kind")
	case p.atLambda():
		n = p.lambda((*parser).macroArgument)
	case p.atStatementArgument(p.pos), p.at("WITH") && p.atCommand():
		n = p.command(true)
	case p.at("(") && p.atQuery(p.pos+1) && p.continuesQuery(int(p.tok.Closer)+1), !p.at("(") && p.atQuery(p.pos):
		n = p.query()
	default:
		if n = p.item(); p.at("ASC") || p.at("DESC") || p.at("NULLS") {
			n = p.direction(n)
		}
	}
	p.leave(outer)
	return n
}

// atStatementArgument tells a statement such as COMMENT ON ... from a column named comment.
func (p *parser) atStatementArgument(i int) bool {
	t, next := p.token(i), p.token(i+1)
	if t.Kind != token.Word || !isCommand(t.Upper) {
		return false
	}
	switch next.Upper {
	case "AS", "ASC", "DESC":
		return false
	case ")":
		return t.Upper == "CHECKPOINT" || t.Upper == "VACUUM" || t.Upper == "ANALYZE" || t.Upper == "COMMIT"
	case "(":
		return p.atQuery(i+2) && (t.Upper == "COPY" || t.Upper == "EXPLAIN")
	}
	return (isIdent(next) || isString(next)) && (next.Infix == dialect.None || next.Upper == "OR" && t.Upper != "COMMENT")
}
