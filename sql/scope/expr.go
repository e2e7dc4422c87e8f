package scope

import (
	"slices"
	"strconv"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// reading is where in a query the resolver is.
type reading struct {
	expr       *Expr
	clause     ast.Kind
	lenient    bool      // a bare word here need not be a column
	aggregated bool      // within the arguments of an aggregate function
	call       *ast.Node // the innermost call around
	params     []string  // of the lambdas around
}

func (r *resolver) nextID() int32 {
	r.Exprs++
	return int32(r.Exprs - 1)
}

// read resolves a node into e.
func (f *frame) read(e *Expr, n *ast.Node, how reading) {
	*e = Expr{Node: n, Query: f.q, ID: f.nextID()}
	saved, start := f.reading, len(f.refs)
	f.reading, f.expr = how, e
	f.walk(n)
	f.reading, e.Refs = saved, f.refSlab.pop(&f.refs, start)
}

// refer adds a reference, with the targets that were pushed since start.
func (f *frame) refer(ref Ref, start int) {
	ref.Targets = f.targetSlab.pop(&f.targets, start)
	f.refs = append(f.refs, ref)
	if !f.aggregated {
		f.expr.Traits |= Ungrouped
	}
}

func (f *frame) walk(n *ast.Node) {
	switch n.Kind {
	case ast.Column:
		f.readColumn(n)
	case ast.Subquery, ast.Select, ast.SetOp, ast.PivotStmt, ast.Pipe:
		f.refer(Ref{Node: n, Query: f.query(n, f, f.ctes), Certain: true}, len(f.targets))
	case ast.Call:
		f.readCall(n, f.dialect.Function(n.Text), n.Child(ast.Over) != nil)
	case ast.Method:
		f.readMethod(n)
	case ast.Parametric:
		f.walkKids(n.Kids[0])
		f.readCall(n.Last(), f.dialect.Function(n.Kids[0].Text), n.Last().Child(ast.Over) != nil)
	case ast.Lambda, ast.Comprehension:
		f.readLambda(n)
	case ast.Over, ast.WindowSpec:
		f.readWindow(n)
	case ast.Star:
		f.readWildcard(n)
	case ast.Table, ast.ArrayJoin:
		f.passTable(n)
	case ast.Distinct, ast.GroupBy, ast.OrderBy:
		f.readKeys(n)
	default:
		f.readOther(n)
	}
}

func (f *frame) walkKids(n *ast.Node) {
	for _, kid := range n.Kids {
		f.walk(kid)
	}
}

func (f *frame) walkLeniently(n *ast.Node) {
	was := f.lenient
	f.lenient = true
	f.walk(n)
	f.lenient = was
}

func (f *frame) readOther(n *ast.Node) {
	switch n.Kind {
	case ast.Param: // $1 and #1 are columns by position
		if len(n.Text) > 1 && strings.Trim(n.Text[1:], "0123456789") == "" {
			f.readEverything(n)
		}
	case ast.Join:
		if n.HasWord("NATURAL") {
			f.referToRows(n, f.q.Sources)
		}
	case ast.In: // x IN t
		f.walk(n.Kids[0])
		if n.Last().Kind == ast.Column {
			f.walkLeniently(n.Last())
		} else {
			f.walk(n.Last())
		}
		return
	case ast.Syntax, ast.Clause, ast.MacroCall, ast.Type:
		if strings.Contains(n.Text, "SAMPLE") {
			f.expr.Traits |= Volatile
		}
		for _, kid := range n.Kids {
			f.walkLeniently(kid)
		}
		return
	}
	f.walkKids(n)
}

// passTable brings a source into sight. One that FROM has not added, as in a pipe, is added here.
func (f *frame) passTable(n *ast.Node) {
	switch {
	case isGroup(n):
		f.walkKids(n)
		return
	case f.clause == ast.From && f.visible < len(f.q.Sources):
		f.visible++
	default:
		f.readTable(n)
	}
	f.refer(Ref{Node: n, Certain: true}, len(f.targets))
}

func (f *frame) readCall(n *ast.Node, function dialect.Function, windowed bool) {
	if isColumnsCall(n) {
		f.readEverything(n)
		function.Class = dialect.Scalar
	}
	switch {
	case !function.Known() && !windowed:
		f.expr.Traits |= CallsUnknown
	case function.Is(dialect.Generator):
		f.expr.Traits |= Generates
	}
	if function.Is(dialect.Volatile) {
		f.expr.Traits |= Volatile
	}
	was, outerCall := f.aggregated, f.call
	start, folds := len(f.refs), function.Is(dialect.Aggregate) && !windowed
	f.aggregated, f.call = was || folds, n
	for _, kid := range n.Kids {
		switch {
		case kid.Kind == ast.Star && len(kid.Kids) == 0 && countsRows(n):
		case !function.Known(): // it may take bare words, options or lambdas
			f.walkLeniently(kid)
		default:
			f.walk(kid)
		}
	}
	if f.aggregated, f.call = was, outerCall; folds {
		f.expr.Traits |= Aggregates
		f.noteAggregate(f.refs[start:])
	}
}

func countsRows(call *ast.Node) bool {
	return !call.Has(ast.DistinctArgs) && (strings.EqualFold(call.Text, "COUNT") || strings.EqualFold(call.Text, "COUNT_BIG"))
}

// noteAggregate marks the query that an aggregate folds: an outer one, if it reads columns of outer ones only.
func (f *frame) noteAggregate(refs []Ref) {
	f.q.Aggregates = true
	var innermost *Query
	for _, ref := range refs {
		for _, target := range ref.Targets {
			if s := target.Source; s != nil && !target.Doubtful && (innermost == nil || s.Owner.Depth > innermost.Depth) {
				innermost = s.Owner
			}
		}
	}
	if innermost != nil {
		innermost.Aggregates = true
	}
}

// readMethod reads schema.f(x), which is not the built-in f, or x.f().
func (f *frame) readMethod(n *ast.Node) {
	receiver, call := n.Kids[0], n.Last()
	if receiver.Kind == ast.Name && !strings.EqualFold(receiver.Dotted(), "SAFE") {
		f.readCall(call, f.dialect.Function(receiver.Dotted()+"."+call.Text), call.Child(ast.Over) != nil)
		return
	}
	f.walkLeniently(receiver)
	f.walk(call)
}

func (f *frame) readLambda(n *ast.Node) {
	outside := f.params
	inside := slices.Clip(outside)
	for _, param := range n.KidsOf(ast.Params) {
		if param.Kind == ast.ColumnDef {
			param = param.Kids[0]
		}
		inside = append(inside, f.dialect.NameOf(param))
	}
	if n.Kind == ast.Lambda && n.Text == "" && len(inside) == len(outside)+1 {
		// In f(x -> 'a') the arrow may be the JSON operator, and x a column.
		start := len(f.targets)
		f.lookUp(inside[len(outside)], false)
		f.doubt(start)
		f.refer(Ref{Node: n, Name: inside[len(outside)], Beside: true}, start)
	}
	for i, kid := range n.Kids {
		if f.params = inside; n.Kind == ast.Comprehension && i == 2 { // the list
			f.params = outside
		}
		f.walk(kid)
	}
	f.params = outside
}

func (f *frame) readWindow(n *ast.Node) {
	for _, kid := range n.Kids {
		switch kid.Kind {
		case ast.Ident:
			if window := f.window(f.dialect.NameOf(kid)); window != nil {
				f.targets = append(f.targets, Target{Expr: window})
				f.refer(Ref{Node: kid, Certain: true}, len(f.targets)-1)
			}
		default:
			f.walk(kid)
		}
	}
}

// window gives a named window, or nil when there is none or it is defined by itself.
func (f *frame) window(name string) *Expr {
	if window, seen := f.windows[name]; seen {
		return window
	}
	if f.windows == nil {
		f.windows = map[string]*Expr{}
	}
	f.windows[name] = nil
	for _, definition := range f.q.Node.KidsOf(ast.Windows) {
		if definition.Kind == ast.WindowDef && f.dialect.NameOf(definition.Kids[0]) == name {
			window := &Expr{}
			f.read(window, definition.Last(), reading{clause: ast.Windows, lenient: true})
			f.windows[name] = window
		}
	}
	return f.windows[name]
}

// readWildcard reads a star that is not expanded.
func (f *frame) readWildcard(star *ast.Node) {
	qualifier := star.Child(ast.Name)
	if qualifier == nil {
		f.readEverything(star)
	} else {
		f.readStarQualifier(qualifier)
	}
	for _, kid := range star.Kids {
		if kid.Kind == ast.Replace || kid.Kind == ast.Syntax {
			f.walkLeniently(kid)
		}
	}
}

// readEverything notes that a node may read any column of the sources and, in a list of keys, of the output.
func (f *frame) readEverything(n *ast.Node) {
	start := len(f.targets)
	f.pushRows(f.sources())
	if f.clause == ast.OrderBy || f.clause == ast.GroupBy || f.clause == ast.Distinct {
		f.pushOutputs(func(*Column) bool { return true })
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
		f.referToOutputs(n, func(*Column) bool { return true })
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
		f.referToOutputs(n, func(*Column) bool { return true })
		return
	}
	f.targets = append(f.targets, Target{Expr: &f.q.Columns[position-1].Expr})
	f.refer(Ref{Node: n, Certain: true}, len(f.targets)-1)
}
