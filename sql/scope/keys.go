package scope

import (
	"strconv"

	"github.com/weftsql/weft/sql/ast"
)

// readEverything notes that a node may read any column of the sources and, in a list of keys, of the output.
func (f *frame) readEverything(n *ast.Node) {
	start := len(f.targets)
	f.pushRows(f.sources())
	if f.clause == ast.OrderBy || f.clause == ast.GroupBy || f.clause == ast.Distinct {
		f.pushOutputs(everyColumn)
	}
	f.refer(Ref{Node: n, Certain: true, Beside: true}, start)
}

func (f *frame) referToRows(n *ast.Node, sources []*Source) {
	start := len(f.targets)
	f.pushRows(sources)
	f.refer(Ref{Node: n, Certain: true, Beside: true}, start)
}

func (f *frame) pushRows(sources []*Source) {
	for _, source := range sources {
		f.targets = append(f.targets, Target{Source: source, Column: WholeRow})
	}
}

func (f *frame) pushOutputs(wanted func(*Column) bool) {
	for _, column := range f.q.Columns {
		if wanted(column) {
			f.targets = append(f.targets, Target{Expr: &column.Expr})
		}
	}
}

func (f *frame) referToOutputs(n *ast.Node, wanted func(*Column) bool) {
	start := len(f.targets)
	f.pushOutputs(wanted)
	f.refer(Ref{Node: n, Certain: true, Beside: true}, start)
}

// readKeys reads DISTINCT, GROUP BY or ORDER BY, whose items may stand for output columns.
func (f *frame) readKeys(n *ast.Node) {
	switch {
	case n.Kind == ast.Distinct && len(n.Kids) == 0:
		f.referToOutputs(n, everyColumn)
	case n != f.expr.Node: // the ORDER BY of a window or an aggregate
		f.walkKids(n)
	default:
		for _, key := range n.Kids {
			f.readKey(key)
		}
	}
}

func (f *frame) readKey(n *ast.Node) {
	switch n.Kind {
	case ast.Grouping, ast.Modifier:
		f.q.Subtotals = true
		fallthrough
	case ast.Ordered, ast.Paren, ast.Tuple:
		for _, kid := range n.Kids {
			f.readKey(kid)
		}
	case ast.Number:
		f.readPosition(n)
	case ast.Keyword: // ALL
		f.referToOutputs(n, func(c *Column) bool { return f.clause != ast.GroupBy || !c.Has(Aggregates) || c.Has(Ungrouped) })
	case ast.Column:
		if f.clause != ast.OrderBy || !f.readOutputName(n) {
			f.walk(n)
		}
	case ast.Binary:
		if n.Text == "COLLATE" && n.Kids[0].Kind == ast.Number {
			f.readPosition(n.Kids[0])
			return
		}
		f.walk(n)
	default:
		f.walk(n)
	}
}

func (f *frame) readPosition(n *ast.Node) {
	position, err := strconv.Atoi(n.Text)
	if err != nil || position < 1 || position > len(f.q.Columns) || f.q.Open {
		f.referToOutputs(n, everyColumn)
		return
	}
	f.targets = append(f.targets, Target{Expr: &f.q.Columns[position-1].Expr})
	f.refer(Ref{Node: n, Certain: true}, len(f.targets)-1)
}

func everyColumn(*Column) bool { return true }
