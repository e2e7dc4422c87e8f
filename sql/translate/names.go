package translate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/weftsql/weft/sql/ast"
)

// sameName reports whether two identifiers, which may be nil, are one name.
func sameName(a, b *ast.Node) bool {
	return a != nil && b != nil && strings.EqualFold(a.Text, b.Text)
}

// bareName gives the identifier of a column that has no qualifier, or nil.
func bareName(n *ast.Node) *ast.Node {
	if n.Kind != ast.Column || len(n.Kids) > 1 {
		return nil
	}
	return n.Kids[0]
}

// outputName gives the identifier that names an item of a SELECT list, or nil.
func outputName(item *ast.Node) *ast.Node {
	switch item = item.Unparen(); item.Kind {
	case ast.Alias:
		return item.AliasName()
	case ast.Column:
		return item.Last()
	}
	return nil
}

// sourceName gives the identifier that qualifies the columns of an item of FROM, or nil.
func sourceName(table *ast.Node) *ast.Node {
	if alias := table.AliasName(); alias != nil || table.Child(ast.Name) == nil {
		return alias
	}
	return table.Kids[0].Last()
}

func numbered(prefix string, i int) *ast.Node { return ast.NewIdent(prefix + strconv.Itoa(i+1)) }

func isColumn(n *ast.Node) bool { return n.Kind == ast.Column }

func isStar(item *ast.Node) bool { return item.Kind == ast.Star }

// position gives the place in a SELECT list of the item that a key of ORDER BY or GROUP BY stands for, or -1.
func position(items []*ast.Node, key *ast.Node) int {
	if at, err := strconv.Atoi(key.Text); key.Kind == ast.Number && err == nil {
		return either(0 < at && at <= len(items) && !slices.ContainsFunc(items[:at], isStar), at-1, -1)
	}
	if at := slices.IndexFunc(items, func(item *ast.Node) bool { return sameName(outputName(item), bareName(key)) }); at >= 0 {
		return at
	}
	return slices.IndexFunc(items, func(item *ast.Node) bool { return ast.Equal(item.Unalias(), key) })
}

// keyValue gives the expression that a key stands for.
func (p *pass) keyValue(items []*ast.Node, key *ast.Node) *ast.Node {
	if at := position(items, key); at >= 0 {
		return items[at].Unalias()
	}
	if key.Kind == ast.Number {
		p.refuse(key, "the column at this position is not known; write its name")
	}
	return key
}

// firstSelect gives the SELECT that names the columns of a query, or nil.
func firstSelect(query *ast.Node) *ast.Node {
	for query.Kind == ast.SetOp || query.Kind == ast.Subquery {
		query = query.Kids[slices.IndexFunc(query.Kids, func(kid *ast.Node) bool { return !kid.IsClause() })]
	}
	return either(query.Kind == ast.Select, query, nil)
}
