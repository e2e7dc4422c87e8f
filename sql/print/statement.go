package print

import "github.com/weftsql/weft/sql/ast"

func (p *printer) statement(n *ast.Node) {
	switch n.Kind {
	case ast.Script:
		p.script(n)
	case ast.OnVirtualUpdate:
		p.write("ON_VIRTUAL_UPDATE_BEGIN;")
		for _, statement := range n.Kids {
			p.line()
			p.node(statement)
			p.write(";")
		}
		p.line()
		p.write("ON_VIRTUAL_UPDATE_END")
	case ast.Jinja:
		opener := "JINJA_QUERY_BEGIN;\n"
		if n.Has(ast.Statement) {
			opener = "JINJA_STATEMENT_BEGIN;\n"
		}
		p.write(opener, n.Text, "\nJINJA_END")
	case ast.Command:
		for _, part := range n.Kids {
			p.node(part)
		}
	case ast.Verbatim:
		if n.Has(ast.Gap) && p.compact {
			p.write(" ")
		} else {
			p.write(n.Text)
		}
	case ast.Header, ast.Props:
		if p.write(n.Text); len(n.Kids) > 0 || n.Kind == ast.Header {
			p.enclosed(" (", ")", n.Kids)
		}
	case ast.Property:
		p.write(n.Text, " ")
		p.expr(n.Kids[0])
	case ast.MergeWhen, ast.MergeAction:
		p.merge(n)
	default:
		p.macro(n)
	}
}

// script ends each statement with a semicolon, but for a last one that needs none.
func (p *printer) script(n *ast.Node) {
	for i, statement := range n.Kids {
		if i > 0 {
			p.blankLine()
		}
		p.node(statement)
		if i < len(n.Kids)-1 || statement.Kind == ast.Header || statement.Kind == ast.Jinja || statement.Kind == ast.OnVirtualUpdate {
			p.write(";")
		}
	}
}

func (p *printer) merge(n *ast.Node) {
	if n.Kind == ast.MergeWhen {
		if p.write("WHEN ", n.Text); len(n.Kids) > 1 {
			p.write(" AND ")
			p.expr(n.Kids[0])
		}
		p.write(" THEN ")
		p.node(n.Last())
		return
	}
	if p.write(n.Text); n.Text != "UPDATE SET" {
		p.spaced(n.Kids)
		return
	}
	p.indented(p.style.Pad, " ", func() { p.each(n.Kids, (*printer).assignment) })
}

// assignment writes a = b, whose right side needs no parentheses, unlike a comparison's.
func (p *printer) assignment(n *ast.Node) {
	if n.Kind == ast.Binary {
		p.inline(n.Kids, " = ")
	} else {
		p.node(n)
	}
}

func (p *printer) macro(n *ast.Node) {
	switch n.Kind {
	case ast.MacroVar:
		p.write("@", n.Text)
	case ast.MacroIdent:
		p.word(n.Text, n.Has(ast.Quoted))
	case ast.MacroString:
		p.write("@")
		p.quote(n.Text, p.Escapes.Letters != "")
	case ast.MacroCall:
		if p.write("@", n.Text); len(n.Kids) == 0 {
			p.write("()")
		} else {
			p.bracketed("(", ")", func() { p.each(n.Kids, (*printer).macroArgument) })
		}
	case ast.MacroClause:
		p.macroClause(n)
	}
}

// macroArgument writes a query without parentheses, also as the body of a lambda or the value of a name.
func (p *printer) macroArgument(n *ast.Node) {
	switch {
	case n.Kind == ast.Lambda && n.Last().IsQuery():
		p.withComments(n, func() { p.lambda(n, (*printer).node) })
	case n.Kind == ast.NamedArg:
		p.withComments(n, func() { p.argument(n, true) })
	default:
		p.node(n)
	}
}

func (p *printer) macroClause(n *ast.Node) {
	clause := n.Kids[1]
	if clause.Kind == ast.Join {
		p.write(clause.Text[:len(clause.Text)-len("JOIN")])
	}
	p.write("@", n.Text, "(")
	p.expr(n.Kids[0])
	if p.write(")"); clause.Kind == ast.Join {
		p.write(" ")
		p.joinBody(clause)
	} else {
		p.clauseBody(clause)
	}
}
