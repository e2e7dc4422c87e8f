package metric

import (
	"errors"

	"github.com/weftsql/weft/sql/ast"
)

// groupsAlias names the subquery that has one row for each group.
const groupsAlias = "__table"

func groupColumn(name *ast.Node) *ast.Node { return ast.NewColumn(ast.NewIdent(groupsAlias), name) }

// groups selects the dimensions and the aggregates of all facts, from the rows that pass where, which may be nil.
func (s *selection) groups(where *ast.Node) (*ast.Node, error) {
	var ctes []*ast.Node
	for _, f := range s.facts {
		query, err := f.query(where)
		if err != nil || len(s.facts) == 1 {
			return query, err
		}
		name := ast.New(ast.TableAlias, "", s.tables.fresh("__"+f.model.Name.Table))
		ctes = append(ctes, ast.New(ast.CTE, "", name, ast.New(ast.Subquery, "", query)))
	}
	if len(ctes) == 0 {
		return nil, errors.New("the metrics aggregate nothing")
	}
	return s.sideBySide(ctes), nil
}

// sideBySide joins each fact to the groups that any of them has. A FULL JOIN would do, but MySQL lacks it, and
// PostgreSQL's cannot pair NULL with NULL.
func (s *selection) sideBySide(ctes []*ast.Node) *ast.Node {
	var columns, from []*ast.Node
	all := s.tables.fresh("__groups")
	for _, dimension := range s.dimensions {
		columns = append(columns, ast.NewColumn(all, dimension.AliasName()))
	}
	if len(s.dimensions) > 0 {
		from = append(from, ast.NewTable(s.allGroups(ctes), all))
	}
	for i, cte := range ctes {
		var same *ast.Node
		for _, dimension := range s.dimensions {
			name := dimension.AliasName()
			same = ast.Chain("AND", same, ast.NewBinary(ast.NewColumn(all, name), "IS NOT DISTINCT FROM", ast.NewColumn(cte.AliasName(), name)))
		}
		source := tableOf(cte)
		if same != nil {
			source = ast.New(ast.Join, "LEFT JOIN", source, ast.New(ast.On, "", same))
		} else if i > 0 {
			source = ast.New(ast.Join, "CROSS JOIN", source)
		}
		from = append(from, source)
		for _, measure := range s.facts[i].measures {
			value := ast.NewColumn(cte.AliasName(), measure.AliasName())
			if isCall(measure.Unalias(), "COUNT", "COUNT_IF", "COUNTIF", "APPROX_COUNT_DISTINCT") { // in a group that the fact lacks
				value = ast.NewAlias(ast.NewCall("COALESCE", value, ast.NewInt(0)), measure.AliasName())
			}
			columns = append(columns, value)
		}
	}
	return ast.New(ast.Select, "", ast.New(ast.With, "", ctes...), ast.New(ast.Projections, "", columns...), ast.New(ast.From, "", from...))
}

func (s *selection) allGroups(ctes []*ast.Node) *ast.Node {
	columns := make([]*ast.Node, len(s.dimensions))
	for i, dimension := range s.dimensions {
		columns[i] = ast.NewColumn(dimension.AliasName())
	}
	union := ast.NewSelect(columns, tableOf(ctes[0]))
	for _, cte := range ctes[1:] {
		union = ast.New(ast.SetOp, "UNION", union, ast.NewSelect(columns, tableOf(cte)))
	}
	return ast.New(ast.Subquery, "", union)
}

func tableOf(cte *ast.Node) *ast.Node {
	return ast.NewTable(ast.New(ast.Name, "", cte.AliasName()), nil)
}
