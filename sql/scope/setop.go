package scope

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
)

func (f *frame) readSetOp() {
	n := f.q.Node
	parts := operands(n)
	for _, operand := range parts[:2] {
		source := &Source{Node: operand}
		source.showQuery(f.query(operand, f.outer, f.ctes))
		f.addSource(source)
	}
	left, right := f.q.Sources[0], f.q.Sources[1]
	f.q.Partial = left.partial || right.partial
	byName := n.HasWord("NAME") || n.HasWord("CORRESPONDING")
	switch {
	case !byName:
		f.pairByPosition(left, right)
	case len(parts) == 2 && keepsAllNames(n) && left.Query.Names() != nil && right.Query.Names() != nil:
		f.pairByName(left, right)
	default:
		f.addRest(ast.New(ast.Star, ""))
	}
	operator := ast.New(ast.Syntax, n.Text, parts[2:]...)
	if !n.HasWord("UNION") || !n.HasWord("ALL") { // it compares whole rows
		operator = operator.WithKids(append(slices.Clone(operator.Kids), ast.New(ast.Distinct, ""))...)
	}
	f.addClause(operator, reading{lenient: true})
	f.readClauses(true)
}

// keepsAllNames reports whether a set operation by name gives the columns of both sides.
func keepsAllNames(n *ast.Node) bool {
	return strings.HasSuffix(n.Text, "BY NAME") && !n.HasWord("INNER") && !n.HasWord("LEFT") && n.Child(ast.Clause) == nil
}

func (f *frame) pairByPosition(left, right *Source) {
	aligned := !left.Open && !right.Open && len(left.Columns) == len(right.Columns)
	for i, name := range left.Columns {
		if left.Query.Columns[i].Rest {
			f.addRest(ast.New(ast.Star, ""))
		} else if aligned {
			f.passOn(name, f.q.Node, true, Target{Source: left, Column: int32(i)}, Target{Source: right, Column: int32(i)})
		} else {
			f.passOn(name, f.q.Node, false, Target{Source: left, Column: int32(i)},
				Target{Source: right, Column: WholeRow}, Target{Source: left, Column: WholeRow, Doubtful: true})
		}
	}
}

func (f *frame) pairByName(left, right *Source) {
	paired := make([]bool, len(right.Columns))
	for i, name := range left.Columns {
		targets := []Target{{Source: left, Column: int32(i)}}
		for at := range right.index.find(right.Columns, name) {
			paired[at] = true
			targets = append(targets, Target{Source: right, Column: int32(at)})
		}
		f.passOn(name, f.q.Node, true, targets...)
	}
	for i, name := range right.Columns {
		if !paired[i] {
			f.passOn(name, f.q.Node, true, Target{Source: right, Column: int32(i)})
		}
	}
}
