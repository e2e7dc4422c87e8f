// Package lineage follows the output columns of a query back to the columns of the tables that it reads.
//
// It follows values only: a column that merely filters, joins or groups the rows is no origin.
package lineage

import (
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/scope"
)

// Origin is a column of a table.
type Origin struct {
	Table  *ast.Node // the table's name where the query first mentions it for this column
	Column string    // as the catalog lists it, or else normalized; "*" for all columns of an unknown table
}

// Column is an output column with its origins.
type Column struct {
	Name      string // empty where the engine chooses it; "*" for columns that are not known
	Origins   []Origin
	Unchanged bool // its values are those of its origins as they are, as in SELECT a AS b or a UNION of such
}

// Of gives the lineage of each output column.
func Of(result *scope.Result) []Column {
	t := &tracer{seen: map[step]bool{}, found: map[[2]string]bool{}}
	columns := make([]Column, len(result.Root.Columns))
	for i, output := range result.Root.Columns {
		clear(t.seen)
		clear(t.found)
		t.Column = Column{Name: output.Name, Unchanged: true}
		if output.Rest {
			t.Name = "*"
		}
		t.expr(&output.Expr)
		t.Unchanged = t.Unchanged && len(t.Origins) > 0
		columns[i] = t.Column
	}
	return columns
}

// tracer follows one column.
type tracer struct {
	Column
	seen  map[step]bool
	found map[[2]string]bool
}

// step is an expression, or a name within a column that stands for many.
type step struct {
	expr *scope.Expr
	name string
}

func (t *tracer) isNew(e *scope.Expr, name string) bool {
	seen := t.seen[step{e, name}]
	t.seen[step{e, name}] = true
	return !seen
}

func (t *tracer) expr(e *scope.Expr) {
	if !t.isNew(e, "") {
		return
	}
	t.Unchanged = t.Unchanged && e.Bare() != nil
	for _, ref := range e.Refs {
		if ref.Query != nil {
			t.all(ref.Query)
		}
		for _, target := range ref.Targets {
			switch {
			case target.Doubtful:
			case target.Source == nil:
				t.expr(target.Expr)
			default:
				t.source(target.Source, int(target.Column), ref.Name)
			}
		}
	}
}

func (t *tracer) all(q *scope.Query) {
	t.Unchanged = false
	for _, column := range q.Columns {
		t.expr(&column.Expr)
	}
}

func (t *tracer) source(s *scope.Source, at int, name string) {
	if at >= 0 {
		name = s.Columns[at]
	}
	switch {
	case s.Name != nil:
		t.table(s, at, name)
	case s.Query == nil:
		t.Unchanged = false
		t.expr(s.Expr)
	case at == scope.WholeRow, s.Renamed && s.Query.Open:
		t.all(s.Query)
	case at == scope.Unlisted:
		t.named(s.Query, name)
	case at < len(s.Query.Columns):
		t.expr(&s.Query.Columns[at].Expr)
	}
}

func (t *tracer) table(s *scope.Source, at int, name string) {
	switch {
	case at != scope.WholeRow && !s.Renamed:
		t.add(s, name)
	case s.Listed == nil:
		t.Unchanged = false
		t.add(s, "*")
	case at >= 0:
		t.add(s, s.Listed[at])
	default:
		t.Unchanged = false
		for _, column := range s.Listed {
			t.add(s, column)
		}
	}
}

// named follows a column that is not among the listed ones of a source.
func (t *tracer) named(q *scope.Query, name string) {
	for _, column := range q.Columns {
		if strings.EqualFold(column.Name, name) {
			t.expr(&column.Expr)
			return
		}
	}
	for _, column := range q.Columns {
		switch {
		case column.Name != "":
		case !column.Rest || !passesNames(column):
			t.Unchanged = false
			t.expr(&column.Expr)
		case t.isNew(&column.Expr, name):
			t.through(column.Refs[0].Targets, name)
		}
	}
}

// passesNames reports whether a column that stands for many is a star that hands them on as they are.
func passesNames(c *scope.Column) bool {
	return c.Node.Kind == ast.Star && !c.Query.Entangled && c.Node.Child(ast.Replace) == nil && c.Node.Child(ast.Rename) == nil
}

func (t *tracer) through(targets []scope.Target, name string) {
	for _, target := range targets {
		switch {
		case target.Source == nil || target.Doubtful:
		case target.Column != scope.WholeRow: // a struct
			t.Unchanged = false
			t.source(target.Source, int(target.Column), name)
		case target.Source.Open:
			t.source(target.Source, scope.Unlisted, name)
		}
	}
}

func (t *tracer) add(s *scope.Source, column string) {
	if key := [2]string{strings.ToLower(s.Name.Dotted()), column}; !t.found[key] {
		t.found[key] = true
		t.Origins = append(t.Origins, Origin{s.Name, column})
	}
}
