// Package macro expands SQLMesh's macros and Jinja blocks in SQL trees.
//
// Values are trees too, so nothing that a variable holds is ever read as SQL, unless a template asks for that.
package macro

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/print"
)

// Limits on one expansion.
const (
	MaxDepth = 200       // macros within one another
	MaxSize  = 2_000_000 // nodes visited, nodes made, or bytes in a text
)

// Expander expands the macros of one text. It serves one goroutine.
type Expander struct {
	File    diag.File // what the spans of the trees point into
	Site    ast.Span  // where to report a fault in a node that has no span
	Dialect *dialect.Dialect
	Moment  Moment
	// Variables are the project's, by lower-case name. The first map that has a name wins.
	Variables []map[string]any
	Blueprint map[string]*ast.Node
	Templates Library
	Foreign   func(name string) *Foreign // finds a macro in another language, or gives nil; it may be nil
	// Columns gives the columns of the table with that Name, or nil. It is itself nil while they cannot be known yet.
	Columns func(table *ast.Node) []relation.Column

	Trace *Trace

	locals       *binding
	statement    *ast.Node // the one that is being expanded, if it is one
	faults       []error
	depth, steps int
}

// Trace is what an expansion depended on.
type Trace struct {
	Variables []string // the project's, whether they exist or not
	Templates []string // Jinja macros
	// Unsettled is the code whose outcome depends on a symbolic moment, with the branches that were not taken.
	Unsettled    []*ast.Node
	UsesTime     bool
	NeedsColumns bool
}

// binding is one local name, in front of those that it may hide.
type binding struct {
	name  string
	value *ast.Node
	role  role
	outer *binding
}

type role uint8

const (
	definition role = iota // from @DEF: expanded at each use
	given                  // an audit's argument: already expanded
	parameter              // of a lambda: already expanded, and known without the @ too
	shadow                 // of a lambda that the engine runs: hides a parameter
)

// Within gives an expander for another text, with no locals, that adds to the same trace.
func (x *Expander) Within(file diag.File, d *dialect.Dialect) *Expander {
	other := *x
	other.File, other.Dialect, other.Site, other.locals = file, d, ast.Span{}, nil
	return &other
}

// Give defines a local variable whose value holds no macros to expand.
func (x *Expander) Give(name string, value *ast.Node) {
	x.locals = &binding{name, value, given, x.locals}
}

// IsDefinition reports whether a statement is a @DEF.
func IsDefinition(statement *ast.Node) bool {
	return statement.Kind == ast.MacroCall && strings.EqualFold(statement.Text, "DEF")
}

// Define takes in @DEF statements.
func (x *Expander) Define(statements []*ast.Node) error {
	for _, n := range statements {
		if len(n.Kids) != 2 || !isWord(n.Kids[0]) {
			return x.errorf(n, "@DEF takes a name and a value").WithHint("write @DEF(size, 1) or @DEF(twice, x -> x * 2)")
		}
		x.locals = &binding{strings.ToLower(n.Kids[0].Dotted()), n.Kids[1], definition, x.locals}
	}
	return nil
}

func isWord(n *ast.Node) bool {
	return n.Kind == ast.Column && len(n.Kids) == 1 || n.Kind == ast.String || n.Kind == ast.MacroVar || n.Kind == ast.Niladic
}

// Expand gives the nodes that stand in place of n: none, one or several. It reports every faulty macro.
func (x *Expander) Expand(n *ast.Node) ([]*ast.Node, error) {
	x.faults, x.steps = nil, 0
	result := x.expand(n, x.locals)
	if x.faults != nil {
		return nil, diag.Join(x.faults...)
	}
	return spread(result), nil
}

// Value expands n to one node. Several make a Tuple, and none gives nil.
func (x *Expander) Value(n *ast.Node) (*ast.Node, error) {
	nodes, err := x.Expand(n)
	switch len(nodes) {
	case 0:
		return nil, err
	case 1:
		return nodes[0], nil
	}
	return ast.New(ast.Tuple, "", nodes...).At(n), nil
}

// Query expands n, which must give one query.
func (x *Expander) Query(n *ast.Node) (*ast.Node, error) {
	nodes, err := x.Expand(n)
	if err != nil {
		return nil, err
	}
	if len(nodes) != 1 || !nodes[0].Unparen().IsQuery() {
		return nil, x.errorf(n, "this must give one query")
	}
	return nodes[0].Unparen(), nil
}

// Statements expands n to the statements to run.
func (x *Expander) Statements(n *ast.Node) ([]*ast.Node, error) {
	x.statement = n
	nodes, err := x.Expand(n)
	x.statement = nil
	return slices.DeleteFunc(slices.Clone(nodes), func(n *ast.Node) bool { return n.Kind == ast.Null }), err
}

// expand gives what stands in place of n: nil for nothing, and a node made by several for a run of nodes.
func (x *Expander) expand(n *ast.Node, env *binding) *ast.Node {
	if x.depth > 0 {
		x.spend(n, 1)
	}
	switch {
	case n.IsMacro() || n.Kind == ast.Jinja:
		if x.depth == 0 {
			return x.outermost(n, env)
		}
		return x.macro(n, env)
	case len(n.Kids) == 0:
		return n
	case x.depth > 0 && n.Kind == ast.Column:
		if value := env.parameter(n.Kids[0]); value != nil {
			return x.member(value, n, env)
		}
	case x.depth > 0 && n.Kind == ast.Lambda:
		return x.arrow(n, env)
	}
	return x.children(n, env)
}

// arrow expands a -> b where a macro takes a value and no function: there it is the operator that reads JSON.
func (x *Expander) arrow(n *ast.Node, env *binding) *ast.Node {
	tree, err := parse.Expr(print.SQL(n, x.Dialect), parse.Options{Dialect: x.Dialect, Templates: true})
	if err != nil || tree.Unalias().Kind == ast.Lambda {
		return x.lambda(n, env)
	}
	return x.expand(Relocate(tree, n.Span), env)
}

// lambda expands a function that the engine is to run.
func (x *Expander) lambda(n *ast.Node, env *binding) *ast.Node {
	for _, param := range n.Kids[0].Kids {
		env = &binding{name: strings.ToLower(param.Text), role: shadow, outer: env}
	}
	return x.children(n, env)
}

// abort unwinds a faulty macro, so that one fault does not cause others.
type abort struct{ err error }

// outermost expands a macro that is inside no other, and puts a harmless node in its place if it is faulty.
func (x *Expander) outermost(n *ast.Node, env *binding) *ast.Node {
	var result *ast.Node
	// Past the limit, that fault is reported already.
	if x.steps > MaxSize || !x.guarded(func() {
		result = x.macro(n, env)
		x.measure(n, result)
	}) {
		return ast.NewIdent("_")
	}
	return result
}

// guarded does work that may abort, and reports whether it came to its end.
func (x *Expander) guarded(work func()) (finished bool) {
	defer func() {
		if caught := recover(); caught != nil {
			fault, ok := caught.(abort)
			if !ok {
				panic(caught)
			}
			x.faults, x.depth = append(x.faults, fault.err), 0
		}
	}()
	x.depth++
	work()
	x.depth--
	return true
}

func (x *Expander) macro(n *ast.Node, env *binding) (result *ast.Node) {
	if x.depth++; x.depth > MaxDepth {
		x.abort(x.errorf(n, "macros are nested deeper than the limit of %d", MaxDepth).WithHint("does one call itself without end?"))
	}
	switch n.Kind {
	case ast.MacroVar:
		result = x.variable(n, n.Text, env)
	case ast.MacroIdent:
		result = ast.NewColumn(x.identifier(n, env))
	case ast.MacroString:
		result = ast.NewString(x.interpolate(n, env))
	case ast.MacroCall:
		result = x.call(n, env)
	case ast.MacroClause:
		result = x.choose(n.Kids[0], n.Kids[1], nil, env)
	default:
		result = x.template(n, env)
	}
	x.depth--
	if result != nil && (result.Span == ast.Span{} || n.Comments != nil) {
		return result.At(n)
	}
	return result
}

// spend counts work, and gives up at the limit.
func (x *Expander) spend(at *ast.Node, steps int) {
	if x.steps += steps; x.steps > MaxSize {
		x.fail(at, "macros expand to more than the limit of %d parts", MaxSize)
	}
}

// measure refuses a tree that is too large to print, which one of few shared nodes can be.
func (x *Expander) measure(at, tree *ast.Node) {
	ast.Walk(tree, func(*ast.Node) bool {
		x.spend(at, 1)
		return true
	})
}

func (x *Expander) errorf(at *ast.Node, format string, args ...any) *diag.Error {
	span := at.Span
	if span == (ast.Span{}) {
		span = x.Site
	}
	return x.File.Errorf(int(span.Start), int(span.End), format, args...)
}

func (x *Expander) fail(at *ast.Node, format string, args ...any) {
	x.abort(x.errorf(at, format, args...))
}

// abort gives up the macro that is being expanded. Outside any, it notes the fault and returns.
func (x *Expander) abort(err error) {
	if x.depth > 0 {
		panic(abort{err})
	}
	x.faults = append(x.faults, err)
}

// Relocate gives a copy of a tree from another text, with one span on every node.
func Relocate(tree *ast.Node, span ast.Span) *ast.Node {
	return respan(tree, func(ast.Span) ast.Span { return span })
}

func respan(tree *ast.Node, move func(ast.Span) ast.Span) *ast.Node {
	return ast.Rewrite(tree, func(n *ast.Node) *ast.Node {
		moved := *n
		moved.Span = move(n.Span)
		return &moved
	})
}
