package types

import (
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/scope"
)

// Inference finds the types in one tree, as they are asked for. It is not safe for concurrent use.
type Inference struct {
	// Neutral gives an expression or table of the tree in DuckDB's SQL. Without it, the tree is taken to be so already.
	Neutral func(*ast.Node) *ast.Node

	root    *ast.Node
	dialect *dialect.Dialect
	catalog Catalog
	refs    map[*ast.Node]*scope.Ref // nil for a node that stands in several places
	queries map[*ast.Node]*scope.Query
	types   map[*ast.Node]*ast.Node
	outputs map[*scope.Expr]*ast.Node
}

// Infer prepares to find types in a tree whose names follow the rules of a dialect. The catalog may be nil.
func Infer(root *ast.Node, d *dialect.Dialect, catalog Catalog) *Inference {
	return &Inference{
		Neutral: func(n *ast.Node) *ast.Node { return n },
		root:    root, dialect: d, catalog: catalog,
		types: map[*ast.Node]*ast.Node{}, outputs: map[*scope.Expr]*ast.Node{},
	}
}

// Columns gives the columns of a query of the tree, or nil when their number is unknown.
func (in *Inference) Columns(query *ast.Node) []Column {
	q := in.Query(query)
	if q == nil || q.Open {
		return nil
	}
	columns := make([]Column, len(q.Columns))
	for i, column := range q.Columns {
		columns[i] = Column{column.Name, in.output(&column.Expr)}
	}
	return columns
}

// Query gives the scope of a query of the tree, or nil.
func (in *Inference) Query(query *ast.Node) *scope.Query {
	in.resolve()
	return in.queries[query]
}

// Ref gives what a column of the tree refers to, or nil.
func (in *Inference) Ref(column *ast.Node) *scope.Ref {
	in.resolve()
	return in.refs[column]
}

func (in *Inference) resolve() {
	if in.refs != nil {
		return
	}
	in.refs, in.queries = map[*ast.Node]*scope.Ref{}, map[*ast.Node]*scope.Query{}
	ast.Walk(in.root, func(n *ast.Node) bool {
		if !n.IsQuery() {
			return true
		}
		result := scope.Resolve(n, in.dialect, in.table)
		for _, q := range result.Queries {
			in.record(q)
		}
		in.queries[n] = result.Root
		return false
	})
}

func (in *Inference) table(name *ast.Node) (table scope.Table) {
	if in.catalog == nil {
		return table
	}
	columns := in.catalog(name)
	for _, column := range columns {
		table.Columns = append(table.Columns, column.Name)
	}
	table.Key = columns
	return table
}

func (in *Inference) record(q *scope.Query) {
	in.queries[q.Node] = q
	for _, column := range q.Columns {
		in.recordRefs(&column.Expr)
	}
	for _, clause := range q.Clauses {
		in.recordRefs(clause)
	}
	for _, source := range q.Sources {
		if source.Expr != nil {
			in.recordRefs(source.Expr)
		}
	}
}

func (in *Inference) recordRefs(e *scope.Expr) {
	for i := range e.Refs {
		ref := &e.Refs[i]
		if ref.Node.Kind != ast.Column {
			continue
		}
		if _, seen := in.refs[ref.Node]; seen {
			ref = nil
		}
		in.refs[e.Refs[i].Node] = ref
	}
}

// output gives the type of a column of a query.
func (in *Inference) output(e *scope.Expr) *ast.Node {
	typ, seen := in.outputs[e]
	if seen {
		return typ
	}
	in.outputs[e] = nil // what a recursive query sees of itself
	switch ref := e.Bare(); {
	case ref != nil:
		typ = in.referred(ref)
	case e.Node.Kind == ast.List: // a column of VALUES
		typ = in.common(e.Node.MapKids(in.Neutral).Kids)
	default:
		typ = in.Of(in.Neutral(e.Node))
	}
	in.outputs[e] = typ
	return typ
}

// referred gives the type of a reference, if all that it could mean agree.
func (in *Inference) referred(ref *scope.Ref) *ast.Node {
	if ref == nil || len(ref.Targets) == 0 {
		return nil
	}
	typ := named("NULL")
	for _, target := range ref.Targets {
		if ref.Name == "" && target.Doubtful { // it only stands for the name that the engine will choose
			continue
		}
		if s := target.Source; s != nil && s.Name == nil && s.Query == nil {
			if generated := in.generated(s, ref.Name); generated != nil {
				typ = generated
				break
			}
			if len(ref.Targets) > 1 && s.Renamed && target.Column < 0 {
				continue
			}
		}
		typ = unify(typ, in.target(target))
	}
	if parts := ref.Node.Kids; ref.Fields > 0 {
		for _, field := range parts[len(parts)-int(ref.Fields):] {
			typ = fieldOf(typ, field.Text)
		}
	}
	return typ
}

func (in *Inference) target(t scope.Target) *ast.Node {
	if t.Expr != nil {
		return in.output(t.Expr)
	}
	at := int(t.Column)
	if listed, _ := t.Source.Key.([]Column); at >= 0 && at < len(listed) {
		return listed[at].Type
	}
	if q := t.Source.Query; q != nil && !q.Open && at >= 0 && at < len(q.Columns) {
		return in.output(&q.Columns[at].Expr)
	}
	return nil
}

// generated gives the type of the named column of a table function.
func (in *Inference) generated(s *scope.Source, name string) *ast.Node {
	if s.Node.Kind != ast.Table {
		return nil
	}
	table := in.Neutral(s.Node)
	values := table.Kids[:1]
	if source := table.Kids[0]; source.Kind == ast.Subquery {
		values = source.Kids[0].KidsOf(ast.Projections)
	}
	alias := table.KidsOf(ast.TableAlias)
	for i, value := range values {
		ident := value.AliasName()
		if i+1 < len(alias) {
			ident = alias[i+1]
		}
		if ident == nil || !strings.EqualFold(ident.Text, name) {
			continue
		}
		if value.Kind == ast.Call && !strings.EqualFold(value.Text, "UNNEST") {
			return elementOf(in.Of(value)) // generate_series, which is a list in an expression
		}
		return in.Of(value)
	}
	return nil
}
