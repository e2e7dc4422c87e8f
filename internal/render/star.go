package render

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/sql/ast"
)

// expandStar lists the declared columns for the plain * of a SELECT from one external model. In any other SELECT
// with a star, the table is narrowed to them by a subquery.
func (s *swapper) expandStar(query *ast.Node) *ast.Node {
	from := query.KidsOf(ast.From)
	if len(from) != 1 || len(from[0].KidsOf(ast.TableAlias)) > 1 {
		return query
	}
	m := s.upstream(s.tables[from[0].Kids[0]])
	if m == nil || m.Kind.Name != model.External || m.Declared == nil {
		return query
	}
	var projections []*ast.Node
	for _, n := range query.KidsOf(ast.Projections) {
		if n.Kind == ast.Star && len(n.Kids) == 0 {
			projections = append(projections, declaredColumns(m)...)
		} else {
			projections = append(projections, n)
		}
	}
	return query.WithClause(ast.New(ast.Projections, "", projections...))
}

func declaredColumns(m *model.Model) []*ast.Node {
	columns := make([]*ast.Node, len(m.Declared))
	for i, column := range m.Declared {
		columns[i] = ast.NewColumn(ast.NewQuoted(column.Name))
	}
	return columns
}

// selectsAll reports whether the columns of a SELECT depend on which columns its tables have.
func selectsAll(query *ast.Node) bool {
	return slices.ContainsFunc(query.KidsOf(ast.Projections), func(n *ast.Node) bool {
		return n.Kind == ast.Star || n.Kind == ast.Call && strings.EqualFold(n.Text, "COLUMNS")
	})
}
