package signature

import (
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/scope"
)

// refMark starts a reference among the heads of nodes, each of which starts with its kind.
const refMark = byte(ast.Invalid)

// value gives the signature of an output column or window. A function that is not known may be volatile.
func (s *signer) value(e *scope.Expr) hash {
	if e.Has(scope.CallsUnknown) {
		s.salted = true
		return s.of("unknown", "", s.expr(e), s.salt)
	}
	return s.expr(e)
}

// expr gives the hash of an expression, with each reference replaced by what it stands for.
func (s *signer) expr(e *scope.Expr) hash {
	return once(&s.exprs[e.ID], func() hash {
		passes := s.queries[e.Query.ID].passesRows
		if ref := e.Bare(); passes && ref != nil && len(ref.Targets) == 1 {
			if target := ref.Targets[0]; target.Source != nil && target.Source.Owner == e.Query {
				return s.target(target, ref.Name)
			}
		}
		mark := s.begin(s.model.Dialect.Name)
		s.flag(passes) // a window before a filter differs from one after it
		s.node(e.Node, e, e.Refs)
		if e.Has(scope.Volatile) {
			s.salted, s.draws = true, s.draws+1
			s.add(s.salt)
			s.number(s.draws)
		}
		return s.end(mark)
	})
}

// tree adds a node as it is written, but for spelling.
func (s *signer) tree(nodes ...*ast.Node) {
	s.number(len(nodes))
	for _, n := range nodes {
		s.flag(n != nil)
		if n != nil {
			s.node(n, nil, nil)
		}
	}
}

// node adds a node of the expression e, and gives the references that come after it.
func (s *signer) node(n *ast.Node, e *scope.Expr, refs []scope.Ref) []scope.Ref {
	if len(refs) > 0 && refs[0].Node == n {
		ref := &refs[0]
		refs = refs[1:]
		if s.ref(ref, e); !ref.Beside {
			return refs
		}
	}
	switch {
	case n.Kind == ast.Ident:
		s.bytes = append(s.bytes, byte(ast.Ident))
		s.text(s.model.Dialect.NameOf(n))
		return refs
	case n.Kind == ast.Exists && len(refs) > 0 && refs[0].Node == n.Kids[0]:
		s.bytes = append(s.bytes, byte(ast.Exists))
		s.add(s.rows(refs[0].Query))
		return refs[1:]
	case n.Kind == ast.Field:
		s.bytes = ast.AppendHead(s.bytes, n)
		s.text(n.Last().Text) // case counts in JSON
	case makesStruct(n):
		s.bytes = ast.AppendHead(s.bytes, n)
		s.fieldNames(n)
	default:
		s.bytes = ast.AppendHead(s.bytes, n)
	}
	for _, kid := range n.Kids {
		refs = s.node(kid, e, refs)
	}
	return refs
}

// makesStruct reports whether the names of a node's arguments can become those of fields, as in STRUCT(x) and
// struct_pack(x).
func makesStruct(n *ast.Node) bool {
	const prefix = "struct"
	return n.Kind == ast.Call && len(n.Text) >= len(prefix) && strings.EqualFold(n.Text[:len(prefix)], prefix)
}

// fieldNames adds the names as they are written, since they are data once the struct is JSON or text.
func (s *signer) fieldNames(n *ast.Node) {
	for _, kid := range n.Kids {
		switch kid = kid.Unparen(); kid.Kind {
		case ast.Column:
			s.text(kid.Last().Text)
		case ast.NamedArg:
			s.text(kid.Kids[0].Text)
		case ast.Alias:
			s.text(kid.AliasName().Text)
		}
	}
}

func (s *signer) ref(ref *scope.Ref, e *scope.Expr) {
	s.bytes = append(s.bytes, refMark)
	// Subtotals blank one column and not its twin, so there the name counts too.
	named := !ref.Certain || e.Query.Subtotals || e.Query.Entangled
	s.flag(ref.Beside, named, ref.Query != nil)
	if named {
		s.text(ref.Name)
	}
	if ref.Query != nil {
		s.subquery(ref.Query)
	}
	s.number(int(ref.Fields))
	for _, field := range ref.Node.Kids[len(ref.Node.Kids)-int(ref.Fields):] {
		s.text(field.Text)
	}
	s.number(len(ref.Targets))
	for _, target := range ref.Targets {
		s.place(target, e.Query)
		s.add(s.target(target, ref.Name))
	}
}

// place adds where a target is, as seen from a query, so that the two sides of a self-join differ.
func (s *signer) place(target scope.Target, from *scope.Query) {
	owner, position := from, -1
	if target.Source != nil {
		owner, position = target.Source.Owner, target.Source.Index
	} else if target.Expr != nil {
		owner = target.Expr.Query
	}
	s.number(position)
	s.number(from.Depth - owner.Depth)
	if owner != from {
		s.number(owner.Depth)
	}
}

func (s *signer) target(target scope.Target, name string) hash {
	if target.Source == nil {
		return s.value(target.Expr)
	}
	return s.column(target.Source, int(target.Column), name)
}

// subquery adds a query that is used as a value.
func (s *signer) subquery(q *scope.Query) {
	s.add(s.rows(q))
	s.number(len(q.Columns))
	for _, column := range q.Columns {
		s.text(column.Name)
		s.add(s.value(&column.Expr))
	}
}
