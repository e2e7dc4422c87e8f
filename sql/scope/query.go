package scope

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// Resolve resolves a query. With a nil catalog, the columns of all tables are unknown.
func Resolve(query *ast.Node, d *dialect.Dialect, catalog Catalog) *Result {
	r := &resolver{Result: &Result{}, dialect: d, catalog: catalog, refs: make([]Ref, 0, 8), targets: make([]Target, 0, 4)}
	r.Root = r.query(query, nil, visibleCTEs{})
	slices.SortStableFunc(r.Problems, func(a, b Problem) int { return cmp.Compare(a.Node.Span.Start, b.Node.Span.Start) })
	return r.Result
}

// resolver is the state of one call of Resolve.
type resolver struct {
	*Result
	dialect *dialect.Dialect
	catalog Catalog

	refs    []Ref    // a stack: those of the expressions being read
	targets []Target // a stack: those of the reference being read

	refSlab    slab[Ref]
	targetSlab slab[Target]
	columnSlab slab[Column]
}

// frame is a query being resolved, and the names that can be seen from within it.
type frame struct {
	*resolver
	q       *Query
	outer   *frame
	ctes    visibleCTEs
	visible int     // how many of the sources can be seen
	merges  []merge // joins with USING or NATURAL

	outputs index   // of q.names
	renames []*Expr // unexpanded columns that may give any name a new meaning
	windows map[string]*Expr

	reading
}

func (r *resolver) query(n *ast.Node, outer *frame, ctes visibleCTEs) *Query {
	q := &Query{}
	r.fill(q, n, outer, ctes)
	return q
}

// fill resolves a query into q, which its sources may already point to.
func (r *resolver) fill(q *Query, n *ast.Node, outer *frame, ctes visibleCTEs) {
	q.Node, q.ID = unwrap(n), len(r.Queries)
	r.Queries = append(r.Queries, q)
	if outer != nil {
		q.Depth = outer.q.Depth + 1
	}
	f := &frame{resolver: r, q: q, outer: outer, ctes: ctes}
	problems := len(r.Problems)
	constants := f.readWith()
	switch q.Node.Kind {
	case ast.Select:
		f.readSelect()
	case ast.SetOp:
		f.readSetOp()
	case ast.Values:
		f.readValues()
	default:
		f.readReshaping()
	}
	for _, constant := range constants {
		f.addClause(constant, reading{})
	}
	if len(constants) > 0 || r.dialect.Scoping.GlobalAliases && f.hasStrayAliases() {
		q.Entangled, r.Problems = true, r.Problems[:problems]
	}
	f.dropRepeatedNames()
}

// readWith makes the query's CTEs visible, and gives the items of WITH that name an expression.
func (f *frame) readWith() (constants []*ast.Node) {
	for _, with := range f.q.Node.Kids {
		if with.Kind != ast.With {
			continue
		}
		f.ctes = f.ctes.with(with, f.dialect)
		for i, item := range with.Kids {
			f.ctes.clause.ctes[i].outer = f.outer
			if item.Kind != ast.CTE {
				constants = append(constants, item)
			}
		}
	}
	return constants
}

// resolve gives the query of a CTE, which is unfinished while the CTE is busy.
func (r *resolver) resolve(c *cte) *Query {
	if c.query == nil {
		c.query, c.busy = &Query{}, true
		r.fill(c.query, c.body(), c.outer, c.sees)
		c.busy = false
		for _, option := range c.node.Kids[2:] { // USING KEY, SEARCH and CYCLE; the last two add columns
			f := &frame{resolver: r, q: c.query}
			f.addClause(option, reading{lenient: true})
			f.addRest(option)
		}
	}
	return c.query
}

func (f *frame) readSelect() {
	f.readFrom(f.q.Node.Child(ast.From))
	projections := f.q.Node.KidsOf(ast.Projections)
	f.q.Columns, f.q.names = make([]*Column, 0, len(projections)), make([]string, 0, len(projections))
	for _, projection := range projections {
		f.readProjection(projection)
	}
	f.readClauses(false)
}

// readClauses reads the clauses that decide the rows.
func (f *frame) readClauses(lenient bool) {
	for _, clause := range f.q.Node.Kids {
		if !clause.IsClause() {
			continue
		}
		how := reading{clause: clause.Kind, lenient: lenient}
		switch clause.Kind {
		case ast.With, ast.Projections, ast.Windows:
			continue
		case ast.From:
			f.visible = 0 // each source comes into sight again where it is written
		case ast.Clause, ast.Modifier, ast.MacroClause:
			how.lenient = true
			f.noteRareClause(clause)
		}
		f.addClause(clause, how)
		f.visible = len(f.q.Sources)
	}
}

// noteRareClause takes care of the clauses that may name columns by position, or fold them into one value.
func (f *frame) noteRareClause(clause *ast.Node) {
	folds := strings.HasPrefix(clause.Text, "FOR") || clause.Text == "AS VALUE"
	if folds || clause.HasWord("BY") || clause.Kind == ast.MacroClause {
		f.q.Entangled = true
	}
	if folds {
		clear(f.q.names)
		for _, column := range f.q.Columns {
			column.Name = ""
		}
		f.addRest(clause)
	}
}

func (f *frame) addClause(n *ast.Node, how reading) {
	clause := &Expr{}
	f.read(clause, n, how)
	f.q.Clauses = append(f.q.Clauses, clause)
}

// readValues makes a column of the cells at each position.
func (f *frame) readValues() {
	var cells [][]*ast.Node
	rows := operands(f.q.Node)
	for _, row := range rows {
		for i, cell := range row.Items() {
			if i == len(cells) {
				cells = append(cells, make([]*ast.Node, 0, len(rows)))
			}
			cells[i] = append(cells[i], cell)
		}
	}
	for _, column := range cells {
		f.addColumn("", ast.New(ast.List, "", column...), reading{lenient: true})
	}
	f.addClause(ast.New(ast.Values, "", ast.NewInt(len(rows))), reading{})
	f.readClauses(true)
}

// readReshaping reads PIVOT, MATCH_RECOGNIZE, SUMMARIZE, a pipe or a macro: what comes out is unknown, and depends on
// all that goes in.
func (f *frame) readReshaping() {
	n := f.q.Node.Without(ast.With)
	if n.Kind == ast.Pipe {
		n = n.WithKid(0, ast.NewTable(n.Kids[0], nil))
	}
	if n.Kind == ast.Command {
		for i, kid := range n.Kids {
			if kid.Kind == ast.Name {
				n = n.WithKid(i, ast.NewTable(kid, nil))
			}
		}
	}
	f.q.Entangled = true
	f.addClause(ast.New(ast.Syntax, n.Kind.String()+" "+n.Text, n.Kids...), reading{lenient: true})
	f.addRest(ast.New(ast.Star, ""))
}

// hasStrayAliases reports whether the query uses an alias before making it, or makes one inside an expression.
func (f *frame) hasStrayAliases() bool {
	stray, later := false, map[string]bool{}
	visit := func(n *ast.Node) bool {
		stray = stray || n.Kind == ast.Alias || n.Kind == ast.Column && later[f.dialect.NameOf(n.Kids[0])]
		return !stray && !n.IsQuery() && n.Kind != ast.ArrayJoin
	}
	for _, clause := range f.q.Node.Without(ast.With, ast.Projections).Kids {
		ast.Walk(clause, visit)
	}
	for _, projection := range slices.Backward(f.q.Node.KidsOf(ast.Projections)) {
		ast.Walk(projection.Unalias(), visit)
		if projection.Kind == ast.Alias {
			later[f.dialect.NameOf(projection.AliasName())] = true
		}
	}
	return stray
}

// dropRepeatedNames forgets the name of a column that repeats an earlier one: readers see it renamed, or not at all.
func (f *frame) dropRepeatedNames() {
	for i, name := range f.q.names {
		if name == "" {
			continue
		}
		for at := range f.outputs.find(f.q.names, name) {
			if at >= i {
				break
			}
			if f.same(f.q.names[at], name) {
				f.q.names[i] = ""
				break
			}
		}
	}
}

// same reports whether two normalized names that differ at most in case are one name.
func (r *resolver) same(a, b string) bool { return a == b || r.dialect.Case == dialect.CaseInsensitive }
