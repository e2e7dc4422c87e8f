package translate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/translate/internal/rules"
)

// readJoin writes the ways of joining what depends on the row as lateral joins.
func (p *pass) readJoin(n *ast.Node) *ast.Node {
	switch {
	case n.Kind == ast.ArrayJoin && len(n.Kids) == 1 && n.Kids[0].Kind == ast.Alias:
		item := n.Kids[0]
		if n.HasWord("LEFT") {
			p.refuse(n, "an empty array gives the default of a type and not NULL")
		}
		table := ast.New(ast.Table, "", rules.Helper("elements", item.Unalias()), ast.New(ast.TableAlias, "", item.AliasName()))
		return ast.New(ast.Join, "CROSS JOIN", table).At(n)
	case n.Kind != ast.Join:
		return n
	case n.HasWord("APPLY"), n.HasWord("VIEW"):
		table := n.Kids[0]
		n = n.WithText(either(n.HasWord("OUTER"), "LEFT JOIN", "CROSS JOIN")).WithKids(table.WithFlags(either(table.Kids[0].IsQuery(), ast.Lateral, 0)))
	case n.HasWord("SEMI"), n.HasWord("ANTI"):
		if n.HasWord("RIGHT") {
			p.refuse(n, "")
		}
		return n.WithText(strings.TrimPrefix(n.Text, "LEFT "))
	case n.HasWord("ANY"), n.HasWord("PASTE"), n.HasWord("ASOF"):
		p.refuse(n, "")
	}
	words := slices.DeleteFunc(strings.Fields(strings.ReplaceAll(n.Text, "STRAIGHT_", "")), func(word string) bool {
		return slices.Contains([]string{"GLOBAL", "ALL", "HASH", "LOOP", "MERGE", "REMOTE", "DIRECTED"}, word)
	})
	n = n.WithText(strings.Join(words, " "))
	switch conditional := len(n.Kids) > 1; {
	case n.HasWord("CROSS") && conditional:
		return n.WithText("JOIN")
	case !conditional && n.Text != "," && !n.HasWord("CROSS") && !n.HasWord("NATURAL"):
		return n.WithKids(n.Kids[0], ast.New(ast.On, "", ast.NewBool(true)))
	}
	return n
}

func (p *pass) readTable(n *ast.Node) *ast.Node {
	n = n.MapKids(func(suffix *ast.Node) *ast.Node { return either(isTableHint(suffix), nil, suffix) })
	source := n.Kids[0]
	switch key := rules.Key(source); {
	case key == "TABLE" && len(source.Kids) == 1:
		return n.WithKid(0, source.Kids[0])
	case p.has(aliasIsElement) && key == "UNNEST":
		return withOffset(n)
	case p.valuesColumn != "":
		return withValueNames(n, p.valuesColumn, 1)
	}
	return n
}

// isTableHint reports whether what follows a table only tunes how it is read.
func isTableHint(n *ast.Node) bool {
	if n.Kind != ast.Syntax {
		return false
	}
	word := firstWord(n)
	return word == "USE" || word == "FORCE" || word == "IGNORE" || n.Kids[0].Text == "WITH" && strings.Contains(strings.ToUpper(n.String()), "LOCK")
}

// unnestPaths writes FROM t, t.items as FROM t, UNNEST(t.items) AS items.
func unnestPaths(from *ast.Node) *ast.Node {
	var aliases []*ast.Node
	var unnest func(*ast.Node) *ast.Node
	unnest = func(n *ast.Node) *ast.Node {
		if n.Kind == ast.Join {
			return n.WithKid(0, unnest(n.Kids[0]))
		}
		alias, path := sourceName(n), n.KidsOf(ast.Name)
		if len(path) > 1 && slices.ContainsFunc(aliases, func(earlier *ast.Node) bool { return sameName(earlier, path[0]) }) {
			n = ast.New(ast.Table, "", ast.NewCall("UNNEST", ast.NewColumn(path...)), ast.New(ast.TableAlias, "", alias), n.Child(ast.Syntax))
		}
		aliases = append(aliases, alias)
		return n
	}
	return from.MapKids(unnest)
}

// withOffset turns UNNEST(a) AS x WITH OFFSET AS i into a helper whose columns are x and i.
func withOffset(n *ast.Node) *ast.Node {
	suffix := n.Child(ast.Syntax)
	alias := either(n.AliasName() != nil, n.AliasName(), ast.NewIdent("unnest"))
	if suffix == nil {
		return either(n.AliasName() == nil, n.WithKid(0, rules.Helper("spread", n.Kids[0].Kids...)), n)
	}
	position := either(suffix.Child(ast.Ident) != nil, suffix.Child(ast.Ident), ast.NewIdent("offset"))
	return n.WithKids(rules.Helper("offsets", n.Kids[0].Kids...), ast.New(ast.TableAlias, "", alias, alias, position))
}

// withValueNames names the columns of a VALUES that has left that to the engine.
func withValueNames(table *ast.Node, prefix string, first int) *ast.Node {
	values := valuesOf(table)
	if values == nil || len(table.KidsOf(ast.TableAlias)) > 1 {
		return table
	}
	names := []*ast.Node{either(table.AliasName() != nil, table.AliasName(), ast.NewIdent("_values"))}
	for i := range values.Kids[0].Items() {
		names = append(names, ast.NewIdent(prefix+strconv.Itoa(first+i)))
	}
	return table.WithKids(ast.New(ast.Subquery, "", values.At(&ast.Node{})), ast.New(ast.TableAlias, "", names...))
}

// valuesOf gives the VALUES that an item of FROM is, or nil.
func valuesOf(table *ast.Node) *ast.Node {
	source := table.Kids[0]
	if source.Kind == ast.Subquery && len(source.Kids) == 1 {
		source = source.Kids[0]
	}
	return either(source.Kind == ast.Values && !slices.ContainsFunc(source.Kids, (*ast.Node).IsClause), source, nil)
}
