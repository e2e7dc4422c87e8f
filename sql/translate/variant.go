package translate

import (
	"slices"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/translate/internal/rules"
	"github.com/weftsql/weft/sql/types"
)

// unquoteVariants casts to text the JSON operands of a node that takes text, or that sets them beside text.
func (p *pass) unquoteVariants(n *ast.Node) *ast.Node {
	switch n.Kind {
	case ast.Case:
		return p.unquoteBranches(n)
	case ast.In:
		if list := n.Last(); list.Kind == ast.Tuple && slices.ContainsFunc(list.Kids, p.isText) {
			return n.WithKid(0, p.asText(n.Kids[0]))
		}
	case ast.Binary, ast.Call:
		operands := n.Kids
		if n.Kind == ast.Call {
			operands = n.Args()
		}
		if name := rules.Key(n); takesText(name) || unifiesOperands(name) && slices.ContainsFunc(operands, p.isText) {
			return n.MapKids(p.asText)
		}
	}
	return n
}

func takesText(name string) bool {
	switch name {
	case "||", "LIKE", "NOT LIKE", "ILIKE", "NOT ILIKE", "RLIKE", "NOT RLIKE", "REGEXP", "NOT REGEXP", "UPPER", "LOWER", "INITCAP",
		"REVERSE", "REPLACE", "TRANSLATE", "REPEAT", "CONCAT", "CONCAT_WS", "CONTAINS", "STARTSWITH", "ENDSWITH", "CHARINDEX",
		"POSITION", "SPLIT", "SPLIT_PART", "STRTOK", "SUBSTR", "SUBSTRING", "LEN", "LISTAGG", "SHA2", "EDITDISTANCE", "REGEXP_LIKE",
		"REGEXP_REPLACE", "REGEXP_SUBSTR", "REGEXP_COUNT", "REGEXP_INSTR":
		return true
	}
	return false
}

func unifiesOperands(name string) bool {
	switch name {
	case "=", "<>", "!=", "<", "<=", ">", ">=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM", "COALESCE", "NVL", "IFNULL", "NULLIF",
		"IFF", "DECODE", "GREATEST", "LEAST":
		return true
	}
	return false
}

// unquoteBranches treats the results of a CASE as one set of operands, and its subject with the WHEN values as another.
func (p *pass) unquoteBranches(n *ast.Node) *ast.Node {
	if slices.ContainsFunc(n.Kids, func(kid *ast.Node) bool { return kid.Kind == ast.When && p.isText(kid.Kids[0]) }) {
		n = n.WithKid(0, p.asText(n.Kids[0]))
	}
	isBranch := func(kid *ast.Node) bool { return kid.Kind == ast.When || kid.Kind == ast.Else }
	if !slices.ContainsFunc(n.Kids, func(kid *ast.Node) bool { return isBranch(kid) && p.isText(kid.Last()) }) {
		return n
	}
	return n.MapKids(func(kid *ast.Node) *ast.Node {
		if !isBranch(kid) {
			return kid
		}
		return kid.WithKid(len(kid.Kids)-1, p.asText(kid.Last()))
	})
}

func (p *pass) isText(n *ast.Node) bool { return p.Family(n) == types.Text }

func (p *pass) asText(n *ast.Node) *ast.Node {
	switch n.Kind {
	case ast.Column, ast.Path, ast.Index, ast.Field, ast.Call, ast.Cast, ast.Paren, ast.Case, ast.Subquery:
		if p.Family(n) == types.JSON {
			return ast.NewCast(n, ast.New(ast.Type, "VARCHAR"))
		}
	}
	return n
}
