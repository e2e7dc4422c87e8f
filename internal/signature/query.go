package signature

import (
	"slices"

	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/scope"
)

// signer signs one model. It hashes each thing once, and only when asked, so that a column which reaches no output
// is not counted as read.
type signer struct {
	hasher
	model *model.Model
	all   map[relation.Name]*Signature
	uses  []*use

	exprs   []hash
	queries []queryMemo

	salt   hash // enters whatever is drawn at random
	salted bool // something took the salt
	draws  int
}

type queryMemo struct {
	rows, whole hash
	passesRows  bool
	sources     []sourceMemo
}

type sourceMemo struct {
	whole hash
	table relation.Name
	use   *use // nil unless the source is another model
}

func (s *signer) prepare(result *scope.Result) {
	s.exprs, s.queries = make([]hash, result.Exprs), make([]queryMemo, len(result.Queries))
	for i, q := range result.Queries {
		s.queries[i] = queryMemo{passesRows: passesRows(q), sources: make([]sourceMemo, len(q.Sources))}
	}
}

// passesRows reports whether a query gives one row for each row of its only source. Such a query leaves no trace in
// the signatures, so a column may be added by way of a new CTE.
func passesRows(q *scope.Query) bool {
	return q.Node.Kind == ast.Select && len(q.Sources) == 1 && len(q.Clauses) == 1 && q.Sources[0].Expr == nil &&
		!q.Aggregates && !q.Entangled && !slices.ContainsFunc(q.Columns, mayChangeRows)
}

func mayChangeRows(column *scope.Column) bool {
	return column.Has(scope.Generates | scope.CallsUnknown)
}

// rows gives the row signature of a query. ORDER BY counts even without a limit, as a reader's LIMIT or list() sees it.
func (s *signer) rows(q *scope.Query) hash {
	memo := &s.queries[q.ID]
	return once(&memo.rows, func() hash {
		if memo.passesRows {
			return s.sourceRows(q.Sources[0])
		}
		mark := s.begin("rows")
		s.flag(q.Aggregates && q.Node.Child(ast.GroupBy) == nil, q.Entangled)
		s.number(len(q.Sources))
		for _, source := range q.Sources {
			s.add(s.sourceRows(source))
			if q.Entangled {
				s.add(s.sourceWhole(source))
			}
		}
		if q.Entangled {
			s.add(s.whole(q))
		}
		s.number(len(q.Clauses))
		for _, clause := range q.Clauses {
			s.add(s.expr(clause))
		}
		for _, column := range q.Columns {
			if mayChangeRows(column) {
				s.add(s.expr(&column.Expr))
			}
		}
		return s.end(mark)
	})
}

// whole gives the signature of all columns of a query, with their names and order.
func (s *signer) whole(q *scope.Query) hash {
	return once(&s.queries[q.ID].whole, func() hash {
		mark := s.begin("whole")
		for _, column := range q.Columns {
			s.text(s.fold(column.Name))
			if column.Name == "" && !column.Rest && column.Bare() == nil {
				s.tree(column.Node) // the engine makes the name from the text
			} else {
				s.tree()
			}
			s.add(s.value(&column.Expr))
		}
		return s.end(mark)
	})
}

// source gives what is known of a source, having found the model that it is.
func (s *signer) source(source *scope.Source) *sourceMemo {
	memo := &s.queries[source.Owner.ID].sources[source.Index]
	if source.Name != nil && memo.table.IsZero() {
		memo.table = s.model.Target.Relation(source.Name.Kids, s.model.Dialect)
		memo.use = s.use(memo.table)
	}
	return memo
}

// use notes that a table is read. It gives nil unless that is a parent.
func (s *signer) use(name relation.Name) *use {
	at, isParent := slices.BinarySearchFunc(s.model.Parents, name, relation.Compare)
	if !isParent {
		return nil
	}
	if s.uses[at] == nil {
		s.uses[at] = &use{name: name, parent: s.all[name], columns: make([]bool, len(s.all[name].columns))}
	}
	return s.uses[at]
}

func (s *signer) sourceRows(source *scope.Source) hash {
	rows := s.origin(source)
	if source.Expr != nil {
		return s.of("modified", "", rows, s.expr(source.Expr))
	}
	return rows
}

// origin gives the row signature of the table or query behind a source.
func (s *signer) origin(source *scope.Source) hash {
	switch memo := s.source(source); {
	case source.Recursive:
		return s.of("recursion", source.Node.Kids[0].Dotted())
	case source.Query != nil:
		return s.rows(source.Query)
	case memo.use != nil:
		return memo.use.parent.rows
	case !memo.table.IsZero():
		return s.of("table", memo.table.String())
	case source.Name != nil: // on a linked server
		return s.of("table", source.Name.Dotted())
	}
	return hash{}
}

// sourceWhole gives the signature of all columns of a source.
func (s *signer) sourceWhole(source *scope.Source) hash {
	memo := s.source(source)
	return once(&memo.whole, func() hash {
		var whole hash
		switch {
		case source.Query != nil && !source.Recursive:
			whole = s.whole(source.Query)
		case memo.use != nil:
			whole, memo.use.whole = memo.use.parent.whole, true
		default:
			whole = s.of("unknown columns", "", s.sourceRows(source))
		}
		if !source.Renamed {
			return whole
		}
		mark := s.begin("renamed")
		s.add(whole)
		s.text(source.Columns...)
		return s.end(mark)
	})
}

// column gives the signature of a source's column. One whose place is not known depends on all.
func (s *signer) column(source *scope.Source, at int, name string) hash {
	switch use := s.source(source).use; {
	case at == scope.WholeRow:
		return s.sourceWhole(source)
	case at == scope.Unlisted:
	case !source.Open && source.Query != nil:
		return s.value(&source.Query.Columns[at].Expr)
	case !source.Open && use != nil && len(use.columns) == len(source.Columns):
		use.columns[at] = true
		return use.parent.columns[at]
	default:
		name = source.Columns[at]
	}
	return s.of("column", name, s.sourceWhole(source))
}
