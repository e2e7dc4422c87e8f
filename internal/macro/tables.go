package macro

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/parse"
)

// table gives an argument as a Name.
func (x *Expander) table(arg *ast.Node) *ast.Node {
	name := x.source(arg)
	if name.Kind != ast.Name {
		x.fail(arg, "this must be the name of a table")
	}
	return name
}

// columnsOf gives a table's columns, or nil when they are not known.
func (x *Expander) columnsOf(table *ast.Node) []relation.Column {
	x.Trace.NeedsColumns = true
	if x.Columns == nil {
		return nil
	}
	return x.Columns(table)
}

func (x *Expander) unknownColumns(call, table *ast.Node) {
	x.abort(x.errorf(table, "@%s needs the columns of %s, which are not known", call.Text, table.Dotted()).
		WithHint("it must be a model that names its columns, or be declared in external_models.yaml"))
}

// star is @STAR(relation, alias, exclude, prefix, suffix, quote_identifiers).
func (x *Expander) star(call *ast.Node, env *binding) *ast.Node {
	args := x.signature(call, env, 1, "relation", "alias", "exclude", "prefix", "suffix", "quote_identifiers", "except_")
	table := x.table(args["relation"])
	qualifier := x.label(cmp.Or(args["alias"], table))
	var excluded []*ast.Node
	if list := cmp.Or(args["exclude"], args["except_"]); list != nil {
		for _, item := range list.Items() {
			excluded = append(excluded, ast.NewColumn(x.label(item)))
		}
	}
	prefix, suffix, quote := x.text(args["prefix"]), x.text(args["suffix"]), x.flag(args["quote_identifiers"], true)
	columns := x.columnsOf(table)
	if columns == nil {
		return x.blindStar(call, table, qualifier, excluded, prefix+"*"+suffix)
	}
	var projections []*ast.Node
	for _, column := range columns {
		if !slices.ContainsFunc(excluded, func(n *ast.Node) bool { return strings.EqualFold(n.Dotted(), column.Name) }) {
			value := ast.NewColumn(qualifier, ident(column.Name, quote))
			projections = append(projections, ast.NewAlias(value, ident(prefix+column.Name+suffix, quote)))
		}
	}
	return several(projections)
}

// blindStar leaves it to the engine to list the columns, which cannot rename them. Until columns can be known, it
// stands in for @STAR with all its arguments.
func (x *Expander) blindStar(call, table, qualifier *ast.Node, excluded []*ast.Node, pattern string) *ast.Node {
	star := ast.New(ast.Star, "", ast.New(ast.Name, "", qualifier))
	if len(excluded) > 0 {
		star.Kids = append(star.Kids, ast.New(ast.Exclude, "", excluded...))
	}
	if x.Columns == nil {
		return several([]*ast.Node{star, ast.NewString(pattern), ast.New(ast.Subquery, "", selectAll(table))})
	}
	if pattern != "*" {
		x.unknownColumns(call, table)
	}
	return star
}

func selectAll(table *ast.Node) *ast.Node {
	return ast.NewSelect([]*ast.Node{ast.New(ast.Star, "")}, ast.NewTable(table, nil))
}

// union is @UNION(condition, 'all' or 'distinct', tables...), of which the first two are optional.
func (x *Expander) union(call *ast.Node, env *binding) *ast.Node {
	written, wanted, settled := call.Kids, true, true
	if len(written) > 1 && isCondition(x.argument(written[0], env)) {
		wanted, settled = x.decide(written[0], env)
		written = written[1:]
	}
	tables, op := x.operands(written, env), "UNION ALL"
	if len(tables) > 0 && tables[0].Kind == ast.String && !strings.Contains(tables[0].Text, ".") {
		if x.option(tables[0], "all", "distinct") == "distinct" {
			op = "UNION"
		}
		tables = tables[1:]
	}
	if len(tables) == 0 {
		x.fail(call, "@%s needs tables", call.Text)
	}
	for i, table := range tables {
		if tables[i] = x.table(table); !settled {
			x.Trace.Unsettled = append(x.Trace.Unsettled, ast.NewString(op), selectAll(tables[i]))
		}
	}
	projections := x.sharedColumns(call, tables)
	if !wanted {
		tables = tables[:1]
	}
	query := ast.NewSelect(projections, ast.NewTable(tables[0], nil))
	for _, table := range tables[1:] {
		query = ast.New(ast.SetOp, op, query, ast.NewSelect(projections, ast.NewTable(table, nil)))
	}
	return query
}

func isCondition(n *ast.Node) bool {
	return n != nil && !slices.Contains([]ast.Kind{ast.String, ast.Column, ast.Name, ast.Array}, n.Unparen().Kind)
}

// sharedColumns gives the first table's columns that all the others have, but for those known to differ in type.
func (x *Expander) sharedColumns(call *ast.Node, tables []*ast.Node) (projections []*ast.Node) {
	var shared []relation.Column
	for i, table := range tables {
		columns := x.columnsOf(table)
		switch {
		case x.Columns == nil:
			projections = append(projections, ast.New(ast.Subquery, "", selectAll(table)))
		case columns == nil:
			x.unknownColumns(call, table)
		case i == 0:
			shared = slices.Clone(columns)
		}
		types := make(map[string]string, len(columns))
		for _, column := range columns {
			types[strings.ToLower(column.Name)] = column.Type
		}
		shared = slices.DeleteFunc(shared, func(column relation.Column) bool {
			typ, found := types[strings.ToLower(column.Name)]
			return !found || typ != "" && column.Type != "" && typ != column.Type
		})
	}
	for _, column := range shared {
		projections = append(projections, ast.NewColumn(ast.NewQuoted(column.Name)))
	}
	if projections == nil {
		x.fail(call, "these tables have no column in common")
	}
	return projections
}

// deduplicate is @DEDUPLICATE(relation, partition_by, order_by).
func (x *Expander) deduplicate(call *ast.Node, env *binding) *ast.Node {
	args := x.signature(call, env, 3, "relation", "partition_by", "order_by")
	var order []*ast.Node
	for _, item := range args["order_by"].Items() {
		if item.Kind != ast.String {
			order = append(order, item)
		} else {
			order = append(order, x.reparse(item, "SELECT 1 ORDER BY "+item.Text, parse.Query).KidsOf(ast.OrderBy)...)
		}
	}
	return x.snippet("SELECT * FROM @a QUALIFY ROW_NUMBER() OVER (PARTITION BY @b ORDER BY @c) = 1",
		args["relation"], several(args["partition_by"].Items()), several(order))
}

// dateSpine is @DATE_SPINE(datepart, start_date, end_date), with both ends included.
func (x *Expander) dateSpine(call *ast.Node, env *binding) *ast.Node {
	args := x.signature(call, env, 3, "datepart", "start_date", "end_date")
	part := x.option(args["datepart"], "day", "week", "month", "quarter", "year")
	step := "'1' " + part
	switch part {
	case "week":
		step = "'7' DAY"
	case "quarter":
		step = "'3' MONTH"
	}
	return x.snippet("SELECT CAST(spine.moment AS DATE) AS date_"+part+
		" FROM GENERATE_SERIES(CAST(@a AS DATE), CAST(@b AS DATE), INTERVAL "+step+") AS spine(moment)",
		args["start_date"], args["end_date"])
}

// resolveTemplate is @RESOLVE_TEMPLATE('text with parts of the physical name', mode := 'literal' or 'table').
func (x *Expander) resolveTemplate(call *ast.Node, env *binding) *ast.Node {
	args := x.signature(call, env, 1, "template", "mode")
	table := x.Moment.Table
	replacer := strings.NewReplacer("@{catalog_name}", table.Catalog, "@{schema_name}", table.Schema, "@{table_name}", table.Table)
	template := x.text(args["template"])
	if x.option(args["mode"], "literal", "table") == "literal" {
		return ast.NewString(replacer.Replace(template))
	}
	var parts []*ast.Node
	for part := range strings.SplitSeq(template, ".") {
		part = strings.Trim(part, "\"`")
		if name := replacer.Replace(part); name != "" {
			parts = append(parts, ident(name, name != part))
		}
	}
	if len(parts) == 0 {
		x.fail(call, "the template gives no name")
	}
	return ast.New(ast.Name, "", parts...)
}
