package render

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect/duckdb"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/translate"
	"github.com/weftsql/weft/sql/types"
)

// catalog tells translation the columns of the models that a swapped tree reads, with the types that they declare or
// cast to.
func (s *swapper) catalog(table *ast.Node) []types.Column {
	for _, name := range s.tables {
		m, place := s.upstream(name), s.place(name)
		if m == nil || !ast.Equal(place, table) && (place != nil || s.relation(table.Kids) != name) {
			continue
		}
		var columns []types.Column
		for _, column := range m.Columns {
			columns = append(columns, types.Column{Name: column, Type: s.statedType(m, column)})
		}
		return columns
	}
	return nil
}

// statedType gives the type of a model's column in the neutral form, or nil.
func (s *swapper) statedType(m *model.Model, column string) *ast.Node {
	typ, from := castOf(m, column), m.Dialect
	if at := slices.IndexFunc(m.Declared, func(c relation.Column) bool { return c.Name == column }); at >= 0 {
		from = m.Target.Dialect
		typ, _ = parse.Type(m.Declared[at].Type, parse.Options{Dialect: from}) // a type that cannot be read is unknown
	}
	if typ != nil {
		typ, _ = translate.Tree(typ, translate.Options{From: from, To: duckdb.Dialect()}) // likewise
	}
	return typ
}

// castOf gives the type that a model's SELECT casts a column to, or nil.
func castOf(m *model.Model, column string) *ast.Node {
	for _, item := range m.Query.KidsOf(ast.Projections) {
		if item.Kind == ast.Alias && item.Unalias().Kind == ast.Cast && strings.EqualFold(item.AliasName().Text, column) {
			return item.Unalias().Child(ast.Type)
		}
	}
	return nil
}
