package scope

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
)

// merge is a join that makes one column of a column on each side. Its sides are the sources from left up to right,
// and from right up to end.
type merge struct {
	left, right, end int
	natural          bool
	using            []string
}

// readFrom adds the sources of a FROM clause or of joins in parentheses. Their conditions are read later, as some
// engines let them use the query's aliases.
func (f *frame) readFrom(from *ast.Node) {
	if from == nil {
		return
	}
	left := len(f.q.Sources)
	for _, item := range from.Kids {
		right := len(f.q.Sources)
		if item.Kind != ast.Join {
			f.readTable(item)
			continue
		}
		f.readTable(item.Kids[0])
		if item.Text == "," {
			left = right
		}
		f.noteJoin(item, merge{left: left, right: right, end: len(f.q.Sources), natural: item.HasWord("NATURAL")})
	}
}

func (f *frame) noteJoin(join *ast.Node, m merge) {
	if join.HasWord("SEMI") || join.HasWord("ANTI") {
		for _, source := range f.q.Sources[m.right:] {
			source.hidden = true
		}
	}
	for _, column := range join.KidsOf(ast.Using) {
		if column.Kind == ast.Column {
			m.using = append(m.using, f.dialect.NameOf(column.Last()))
		}
	}
	if m.natural || m.using != nil {
		f.merges = append(f.merges, m)
	}
}

// isGroup reports whether an item of FROM is only parentheses around joins.
func isGroup(item *ast.Node) bool {
	return item.Kind == ast.Table && len(item.Kids) == 1 && item.Kids[0].Kind == ast.Joined
}

// readTable adds the source of an item of FROM.
func (f *frame) readTable(item *ast.Node) {
	if isGroup(item) {
		f.readFrom(item.Kids[0])
		return
	}
	s := &Source{Node: item, Open: true}
	var rest []*ast.Node // what goes into s.Expr
	switch {
	case item.Kind != ast.Table: // ARRAY JOIN or a macro
		rest = append(rest, ast.New(ast.Syntax, item.Text, item.Kids...))
	case f.readRelation(s, item.Kids[0]):
		for _, kid := range item.Kids[1:] {
			if kid.Kind != ast.TableAlias {
				rest = append(rest, kid)
			}
		}
		if path := f.arrayPath(s); path != nil {
			rest = append(rest, path)
		}
	default:
		rest = item.Kids // with the alias, which may name the function's column
		if runsText(item.Kids[0]) {
			rest = slices.Concat(rest, f.ctes.references())
		}
	}
	if item.Flags != 0 { // LATERAL or ONLY
		rest = append(slices.Clip(rest), &ast.Node{Kind: ast.Keyword, Flags: item.Flags})
	}
	if name := item.AliasName(); name != nil && item.Kind == ast.Table {
		s.Alias = f.dialect.NameOf(name)
	}
	f.rename(s, item.Child(ast.TableAlias))
	if rest != nil {
		s.Expr = &Expr{}
		f.read(s.Expr, ast.New(ast.List, "", rest...), reading{lenient: true})
	}
	f.addSource(s)
}

// runsText reports whether a table function takes a query, or a table's name, as a string.
func runsText(n *ast.Node) bool {
	return n.Kind == ast.Call && (strings.EqualFold(n.Text, "QUERY") || strings.EqualFold(n.Text, "QUERY_TABLE"))
}

// readRelation fills in a source that is a table or a query, and reports whether it is one.
func (f *frame) readRelation(s *Source, n *ast.Node) bool {
	switch {
	case n.Kind == ast.Name:
		s.Alias = f.dialect.NameOf(n.Last())
		f.readName(s, n)
	case n.Kind == ast.Joined:
		all := ast.New(ast.Projections, "", ast.New(ast.Star, ""))
		s.showQuery(f.query(ast.New(ast.Select, "", all, ast.New(ast.From, "", n.Kids...)), f, f.ctes))
	case n.IsQuery(), n.Kind == ast.Pivot, n.Kind == ast.Match:
		s.showQuery(f.query(n, f, f.ctes)) // some engines let it see the sources before it without LATERAL
	default:
		return false
	}
	return true
}

func (f *frame) readName(s *Source, name *ast.Node) {
	c := f.ctes.find(name, f.dialect)
	switch {
	case c == nil:
		s.Name = name
		if f.catalog != nil {
			table := f.catalog(name)
			s.Key, s.Listed, s.Columns, s.Open = table.Key, table.Columns, table.Columns, table.Columns == nil
			s.partial = table.Partial
		}
		return
	case c.busy:
		s.Query, s.Recursive, c.query.Entangled = c.query, true, true
	default:
		s.showQuery(f.resolve(c))
	}
	f.rename(s, c.node.Child(ast.TableAlias))
}

// arrayPath gives the column that an unknown table's name may be, as in FROM t, t.items.
func (f *frame) arrayPath(s *Source) *ast.Node {
	if s.Name == nil || !s.Open || len(s.Name.Kids) < 2 {
		return nil
	}
	for at := f; at != nil; at = at.outer {
		for _, other := range at.sources() {
			if f.qualifies(s.Name.Kids[:1], other) {
				return ast.NewColumn(s.Name.Kids...)
			}
		}
	}
	return nil
}

func (s *Source) showQuery(q *Query) {
	s.Query, s.Columns, s.Open, s.partial = q, q.names, q.Open, q.Partial
}

// rename gives the first columns of a source the names that an alias lists.
func (f *frame) rename(s *Source, alias *ast.Node) {
	if alias == nil || len(alias.Kids) == 1 {
		return
	}
	names := make([]string, len(alias.Kids)-1)
	for i, name := range alias.Kids[1:] {
		if name.Kind == ast.ColumnDef {
			name = name.Kids[0]
		}
		names[i] = f.dialect.NameOf(name)
	}
	switch {
	case s.Open:
	case len(names) > len(s.Columns):
		names = names[:len(s.Columns)]
	default:
		listed := len(names)
		for _, name := range s.Columns[listed:] {
			if slices.Contains(names[:listed], name) {
				name = ""
			}
			names = append(names, name)
		}
	}
	s.Columns, s.Renamed = names, true
}

func (f *frame) addSource(s *Source) {
	s.Owner, s.Index, s.unnamed = f.q, len(f.q.Sources), slices.Contains(s.Columns, "")
	f.q.Sources = append(f.q.Sources, s)
	f.visible = len(f.q.Sources)
}

// sources gives the sources that can be seen.
func (f *frame) sources() []*Source { return f.q.Sources[:f.visible] }

// mayHaveMore reports whether a name that is not listed could be a column of the source.
func (s *Source) mayHaveMore() bool { return s.Open || s.unnamed || s.partial }

// mayMerge reports whether a join could make one column of several with the name.
func (f *frame) mayMerge(name string) bool {
	return slices.ContainsFunc(f.merges, func(m merge) bool { return m.natural || slices.Contains(m.using, name) })
}
