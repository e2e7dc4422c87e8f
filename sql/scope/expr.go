package scope

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// reading is where in a query the resolver is.
type reading struct {
	expr       *Expr
	clause     ast.Kind  // Invalid in a table function or a reshaping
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
	folds := function.Is(dialect.Aggregate) && !windowed && f.clause != ast.Invalid
	switch {
	case !function.Known() && !windowed, folds && function.Is(dialect.Scalar): // which it is depends on the arguments
		f.expr.Traits, folds = f.expr.Traits|CallsUnknown, false
	case function.Is(dialect.Generator):
		f.expr.Traits |= Generates
	}
	if function.Is(dialect.Volatile) {
		f.expr.Traits |= Volatile
	}
	was, outerCall, start := f.aggregated, f.call, len(f.refs)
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
			} else { // DuckDB also finds it in an earlier operand of a set operation
				f.readEverything(kid)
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
