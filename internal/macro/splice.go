package macro

import (
	"path"
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/parse"
)

// several makes a run of nodes that take the place of one. It never outlives an expansion.
func several(nodes []*ast.Node) *ast.Node { return &ast.Node{Kind: ast.Invalid, Kids: nodes} }

// spread gives the nodes that the result of an expansion stands for.
func spread(result *ast.Node) []*ast.Node {
	switch {
	case result == nil:
		return nil
	case result.Kind == ast.Invalid:
		return result.Kids
	}
	return []*ast.Node{result}
}

// children expands the children of n, and gives each result the form that its place calls for.
func (x *Expander) children(n *ast.Node, env *binding) *ast.Node {
	var kids []*ast.Node
	for i, kid := range n.Kids {
		result := x.child(n, i, env)
		if result == kid && kids == nil {
			continue
		}
		if kids == nil {
			kids = append(make([]*ast.Node, 0, len(n.Kids)), n.Kids[:i]...)
		}
		if result == kid {
			kids = append(kids, kid)
			continue
		}
		results := spread(result)
		if len(results) != 1 && n.Kind == ast.Command || len(results) > 1 && n.Kind == ast.Property {
			results = []*ast.Node{ast.New(ast.List, "", results...).At(kid)}
		}
		if len(results) != 1 && !takesAnyNumber(n, i) {
			return x.misfit(n, i, results, env)
		}
		for _, result := range results {
			kids = append(kids, x.fit(n, i, result)...)
		}
	}
	if kids == nil {
		return n
	}
	return mend(n, kids)
}

func (x *Expander) child(n *ast.Node, i int, env *binding) *ast.Node {
	kid := n.Kids[i]
	switch {
	case kid.Kind == ast.Lambda && x.depth > 0:
		return x.lambda(kid, env)
	case kid.Kind == ast.Name && n.Kind == ast.Table && len(kid.Kids) == 1 && env.parameter(kid.Kids[0]) != nil:
		return env.parameter(kid.Kids[0])
	case kid.Kind != ast.Ident:
		return x.expand(kid, env)
	case x.depth > 0 && (n.Kind == ast.Alias || n.Kind == ast.TableAlias || n.Kind == ast.Name && i == 0):
		if value := env.parameter(kid); value != nil {
			return value
		}
	}
	return kid
}

// takesAnyNumber reports whether the child at i may become no node, or several.
func takesAnyNumber(n *ast.Node, i int) bool {
	switch n.Kind {
	case ast.Projections, ast.Tuple, ast.Array, ast.List, ast.Call, ast.GroupBy, ast.OrderBy, ast.PartitionBy,
		ast.Distinct, ast.Grouping, ast.Exclude, ast.Replace, ast.Rename, ast.Using, ast.Values, ast.Struct, ast.Map,
		ast.Paren, ast.Props, ast.Header, ast.With:
		return true
	case ast.From, ast.Joined, ast.TableAlias, ast.In:
		return i > 0
	}
	switch kid := n.Kids[i]; kid.Kind {
	case ast.Filter, ast.PartitionBy, ast.Exclude, ast.Replace, ast.Rename:
		return true
	default:
		return kid.IsClause() && kid.Kind != ast.Projections
	}
}

// misfit deals with no node or several in a place that holds one.
func (x *Expander) misfit(n *ast.Node, i int, results []*ast.Node, env *binding) *ast.Node {
	switch {
	case n.Kind == ast.Ordered:
		ordered := make([]*ast.Node, len(results))
		for j, result := range results {
			ordered[j] = mend(n, []*ast.Node{result})
		}
		return several(ordered)
	case len(results) > 1:
		x.fail(n.Kids[i], "this gives %d values where one is needed", len(results))
	case n.Kind == ast.Binary && (n.Text == "AND" || n.Text == "OR"):
		return x.expand(n.Kids[1-i], env)
	case i == 0 && vanishesWithFirstChild(n.Kind):
		return nil
	default:
		x.fail(n.Kids[i], "this gives nothing where a value is needed")
	}
	return n
}

func vanishesWithFirstChild(kind ast.Kind) bool {
	switch kind {
	case ast.Alias, ast.Where, ast.Having, ast.Qualify, ast.Limit, ast.Offset, ast.Filter, ast.Table, ast.Join, ast.Property:
		return true
	}
	return false
}

// fit converts the result of a macro to what the child at i must be.
func (x *Expander) fit(n *ast.Node, i int, result *ast.Node) []*ast.Node {
	switch {
	case n.Kind == ast.Name || n.Kind == ast.Column:
		return x.nameParts(result)
	case n.Kind == ast.Field && i == 0 && result.Kind == ast.String && n.Kids[0].IsMacro():
		result = ast.NewColumn(x.nameParts(result)...)
	case isLabel(n, i):
		result = x.label(result)
	case (n.Kind == ast.Cast || n.Kind == ast.ColumnDef) && i == 1 && result.Kind != ast.Type && result.Kind != ast.Syntax:
		result = x.reparse(n.Kids[i], x.text(result), parse.Type)
	case n.Kind == ast.Table && i == 0:
		result = x.source(result)
	case result.IsQuery() && result.Kind != ast.Subquery && n.Kids[i].IsMacro() && !holdsBareQuery(n.Kind):
		result = ast.New(ast.Subquery, "", result).At(result)
	case result.Kind == ast.Name && n.Kids[i].IsMacro() && n.Kind != ast.Command && n.Kind != ast.Property:
		result = ast.NewColumn(result.Kids...).At(result)
	case n.Kind == ast.In && i == 1 && n.Kids[1].IsMacro() && !result.IsQuery() && result.Kind != ast.Column:
		return result.Items()
	}
	return []*ast.Node{result}
}

func holdsBareQuery(kind ast.Kind) bool {
	return kind == ast.Subquery || kind == ast.SetOp || kind == ast.Command || kind == ast.Paren || kind == ast.Pipe
}

// isLabel reports whether the child at i is one identifier.
func isLabel(n *ast.Node, i int) bool {
	switch n.Kind {
	case ast.Alias, ast.Field:
		return i > 0
	case ast.ColumnDef, ast.WindowDef, ast.NamedArg:
		return i == 0
	case ast.TableAlias, ast.Over, ast.Params:
		return n.Kids[i].IsMacro() || n.Kids[i].Kind == ast.Ident
	}
	return false
}

// mend makes n with new children, in the form that the parser would have given it.
func mend(n *ast.Node, kids []*ast.Node) *ast.Node {
	switch n.Kind {
	case ast.Paren:
		switch {
		case len(kids) == 0:
			return nil
		case len(kids) > 1:
			return ast.New(ast.Tuple, "", kids...).At(n)
		case kids[0].IsQuery():
			return ast.New(ast.Subquery, "", kids...).At(n)
		}
	case ast.GroupBy, ast.OrderBy, ast.PartitionBy, ast.Exclude, ast.Replace, ast.Rename:
		if len(kids) == 0 {
			return nil
		}
	case ast.Ordered:
		if kids[0].Kind == ast.Ordered {
			return kids[0]
		}
	case ast.Alias:
		kids[0] = kids[0].Unalias()
	case ast.Field: // @IF(c, a, b).name
		if kids[0].Kind == ast.Column && kids[1].Kind == ast.Ident {
			return ast.NewColumn(slices.Concat(kids[0].Kids, kids[1:])...).At(n)
		}
	case ast.Table:
		if kids[0].Kind == ast.Table {
			return kids[0].WithKids(slices.Concat(kids[0].Kids, kids[1:])...)
		}
	case ast.In:
		return n.WithKids(kids[0], inSet(n.Kids[1], kids[0], kids[1:]))
	}
	return n.WithKids(kids...)
}

// inSet makes the right side of IN, so that x IN @list and x IN (@list) both mean the list's items.
func inSet(written, left *ast.Node, items []*ast.Node) *ast.Node {
	if written.IsMacro() {
		if len(items) == 1 && (items[0].IsQuery() || items[0].Kind == ast.Column) {
			return items[0]
		}
	} else if len(items) == 1 {
		set := items[0]
		if set.Kind != ast.Tuple || len(written.Kids) != 1 || !written.Kids[0].IsMacro() {
			return set
		}
		if items = set.Kids; len(items) == 1 && items[0].IsQuery() {
			return items[0]
		} else if len(items) == 1 && left.Kind != ast.Tuple {
			items = items[0].Items()
		}
	}
	if len(items) == 0 { // few engines read IN ()
		nothing := ast.NewSelect([]*ast.Node{ast.New(ast.Null, "")}, nil)
		return ast.New(ast.Subquery, "", nothing.WithClause(ast.New(ast.Where, "", ast.NewBinary(ast.NewInt(1), "=", ast.NewInt(0)))))
	}
	return ast.New(ast.Tuple, "", items...).At(written)
}

// nameParts gives the identifiers of a value that stands in a dotted name.
func (x *Expander) nameParts(value *ast.Node) []*ast.Node {
	switch value.Kind {
	case ast.Name, ast.Column:
		return value.Kids
	case ast.Ident:
		return []*ast.Node{value}
	}
	var parts []*ast.Node
	for part := range strings.SplitSeq(x.text(value), ".") {
		parts = append(parts, ast.NewIdent(part).At(value))
	}
	return parts
}

// label gives a value as one identifier.
func (x *Expander) label(value *ast.Node) *ast.Node {
	switch value.Kind {
	case ast.Ident:
		return value
	case ast.Name, ast.Column:
		return value.Last()
	}
	return ast.NewIdent(x.text(value)).At(value)
}

var dataFiles = []string{".csv", ".tsv", ".parquet", ".json", ".jsonl", ".ndjson", ".gz", ".zst", ".xlsx"}

// source gives a value as something to select from. A string names a table, unless it names a file.
func (x *Expander) source(value *ast.Node) *ast.Node {
	switch value = value.Unparen(); {
	case value.Kind == ast.Column:
		return ast.New(ast.Name, "", value.Kids...).At(value)
	case value.Kind == ast.Alias:
		return ast.NewTable(x.source(value.Kids[0]), value.Kids[1]).At(value)
	case value.IsQuery() && value.Kind != ast.Subquery && value.Kind != ast.Values:
		return ast.New(ast.Subquery, "", value).At(value)
	case value.Kind == ast.String && !slices.Contains(dataFiles, strings.ToLower(path.Ext(value.Text))):
		if name, err := parse.Name(value.Text, parse.Options{Dialect: x.Dialect}); err == nil {
			return Relocate(name, value.Span)
		}
	}
	return value
}

// member gives a column that starts with a lambda's parameter: x, or x.a.
func (x *Expander) member(value, column *ast.Node, env *binding) *ast.Node {
	if len(column.Kids) == 1 {
		return value
	}
	rest := x.children(column.WithKids(column.Kids[1:]...), env).Kids
	if value.Kind == ast.Column || value.Kind == ast.Name || value.Kind == ast.String {
		return column.WithKids(slices.Concat(x.nameParts(value), rest)...)
	}
	for _, part := range rest {
		value = ast.New(ast.Field, "", value, part)
	}
	return value
}
