package unittest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/print"
	"github.com/weftsql/weft/sql/scope"
)

// input is a table that the model reads, as a query for the test's rows.
type input struct {
	name relation.Name
	sql  string
}

// inputColumns are all that are known of a table, in its order, followed by those that only the test names.
type inputColumns struct {
	names     []string
	types     []*ast.Node // nil where unknown
	positions index
}

func (c *inputColumns) position(name string) int {
	position := c.positions.find(name)
	if position < 0 {
		position = len(c.names)
		c.positions.add(name, position)
		c.names, c.types = append(c.names, name), append(c.types, nil)
	}
	return position
}

// inputSQL writes a fixture as a query with every column of the table. Those that it leaves out are NULL.
func (c *compiler) inputSQL(name relation.Name, f *fixture) (string, error) {
	columns, complete, err := c.knownColumns(name, f)
	if err != nil {
		return "", err
	}
	if !f.query.IsNull() {
		return c.queryInput(f, columns), nil
	}
	rows, err := f.table(func(column string) string {
		if i := columns.positions.find(column); i >= 0 && columns.types[i] != nil {
			return print.SQL(columns.types[i], c.dialect)
		}
		return ""
	})
	if err != nil {
		return "", err
	}
	for i, column := range rows.columns {
		if complete && columns.positions.find(column.Name) < 0 {
			return "", f.errorAt(column.Name).KeyErrorf("%s has no column %s", name, column.Name).Suggest(column.Name, columns.names)
		}
		if at := columns.position(column.Name); columns.types[at] == nil {
			columns.types[at] = c.typeFromValues(name, at, rows.values(i))
		}
	}
	if (len(rows.columns) == 0 || c.model.FromDbt()) && !complete {
		c.addColumnsRead(name, columns)
	}
	return c.rowsInput(rows, columns), nil
}

// knownColumns gives what the project and the test state of a table. complete says that this is all, with types.
func (c *compiler) knownColumns(name relation.Name, f *fixture) (columns *inputColumns, complete bool, err error) {
	columns = &inputColumns{positions: index{}}
	if parent := c.models.Get(name); parent != nil {
		columns = &inputColumns{slices.Clone(parent.Columns), make([]*ast.Node, len(parent.Columns)), indexOf(parent.Columns)}
		for i := range parent.Columns {
			columns.types[i] = typer{c.dialect}.ofColumn(parent, i)
		}
		complete = len(columns.types) > 0 && !slices.Contains(columns.types, nil)
	}
	for stated := range f.types.Children() {
		typ, err := parse.Type(stated.Text(), parse.Options{Dialect: c.dialect})
		if err != nil {
			return nil, false, stated.Errorf("the type of %s is not one of %s: %v", stated.Key(), c.dialect.Name, err)
		}
		at := columns.position(stated.Key())
		columns.types[at] = typ
	}
	return columns, complete, nil
}

// addColumnsRead gives an empty table the columns that the model reads of it.
func (c *compiler) addColumnsRead(name relation.Name, columns *inputColumns) {
	add := func(e *scope.Expr) {
		for _, ref := range e.Refs {
			if len(ref.Targets) != 1 || ref.Targets[0].Column != scope.Unlisted || ref.Name == "" {
				continue
			}
			source := ref.Targets[0].Source
			for hops := len(c.model.Scopes.Queries); hops > 0 && source != nil && source.Query != nil && len(source.Query.Sources) == 1; hops-- {
				source = source.Query.Sources[0] // through SELECT *
			}
			if source != nil && source.Name != nil && c.model.Target.Relation(source.Name.Kids, c.model.Dialect) == name {
				columns.position(ref.Name)
			}
		}
	}
	for _, query := range c.model.Scopes.Queries {
		for _, column := range query.Columns {
			add(&column.Expr)
		}
		for _, clause := range query.Clauses {
			add(clause)
		}
	}
}

func (c *compiler) rowsInput(rows table, columns *inputColumns) string {
	values := make([]*ast.Node, len(columns.names))
	aliases := []*ast.Node{ast.NewIdent("fixture"), ast.NewIdent("c")} // the first column keeps an empty row from being ()
	tuples := make([]*ast.Node, max(len(rows.rows), 1))
	for r := range tuples {
		tuples[r] = ast.New(ast.Tuple, "", ast.NewInt(r))
	}
	for i, column := range rows.columns {
		at := columns.position(column.Name)
		if columns.types[at] == nil || len(rows.rows) == 0 {
			continue
		}
		alias := ast.NewIdent(fmt.Sprint("c", i))
		aliases, values[at] = append(aliases, alias), ast.NewColumn(ast.NewIdent("fixture"), alias)
		for r, tuple := range tuples {
			tuple.Kids = append(tuple.Kids, cell(rows.cell(r, i), columns.types[at]))
		}
	}
	source := ast.New(ast.Table, "", ast.New(ast.Subquery, "", ast.New(ast.Values, "", tuples...)), ast.New(ast.TableAlias, "", aliases...))
	query := ast.NewSelect(columns.projections(values), source)
	if len(rows.rows) == 0 {
		query = query.WithClause(ast.New(ast.Where, "", ast.NewBool(false)))
	}
	return print.SQL(query, c.dialect)
}

// projections casts and names the value of each column; nil stands for NULL.
func (c *inputColumns) projections(values []*ast.Node) []*ast.Node {
	if len(values) == 0 {
		return []*ast.Node{ast.New(ast.Star, "")}
	}
	for i, value := range values {
		if value == nil {
			value = ast.New(ast.Null, "")
		}
		if c.types[i] != nil {
			value = ast.NewCast(value, c.types[i])
		}
		values[i] = ast.NewAlias(value, ast.NewQuoted(c.names[i]))
	}
	return values
}

// queryInput leaves a query as it is unless its columns can be told from its text.
func (c *compiler) queryInput(f *fixture, columns *inputColumns) string {
	text, tree := c.fixtureQuery(f)
	if tree == nil {
		return text
	}
	names := scope.Resolve(tree, c.dialect, nil).Root.Names()
	if names == nil {
		return text
	}
	for _, name := range names {
		columns.position(name)
	}
	values := make([]*ast.Node, len(columns.names))
	for _, name := range names {
		values[columns.position(name)] = ast.NewColumn(ast.NewQuoted(name))
	}
	return print.SQL(ast.NewSelect(columns.projections(values), nil), c.dialect) + " FROM (" + text + ") AS fixture"
}

// fixtureQuery gives a query that is safe in parentheses, and its tree. The engine is the judge of one that does not parse.
func (c *compiler) fixtureQuery(f *fixture) (string, *ast.Node) {
	text := strings.TrimRight(f.query.Text(), "; \t\n")
	tree, err := parse.Query(text, parse.Options{Dialect: c.dialect})
	if err != nil {
		return text + "\n", nil
	}
	return print.SQL(c.freeze(tree), c.dialect), tree
}

// cell writes a value so that a cast of its whole column gives it the type.
func cell(d datum, typ *ast.Node) *ast.Node {
	if isNested(typ) {
		return ast.NewCast(literal(d, typ), typ)
	}
	return literal(d, typ)
}

// literal writes every scalar as a string, which the engine converts without loss.
func literal(d datum, typ *ast.Node) *ast.Node {
	var parts []*ast.Node
	switch name := typeName(typ); {
	case d.kind == null:
		return ast.New(ast.Null, "")
	case d.kind < list:
		return ast.NewString(d.text)
	case !isNested(typ):
	case d.kind == list && name == "ARRAY":
		for _, item := range d.items {
			parts = append(parts, cell(item, elementType(typ)))
		}
		return ast.New(ast.Array, "", parts...).WithFlags(ast.Spelled)
	case d.kind == object && name == "MAP":
		for i, key := range d.keys {
			parts = append(parts, ast.New(ast.Pair, "", ast.NewString(key), cell(d.items[i], elementType(typ))))
		}
		return ast.New(ast.Map, "", parts...)
	case d.kind == object && name == "STRUCT" && fitsStruct(d, typ):
		for _, field := range typ.Kids {
			name := field.Kids[0].Text
			parts = append(parts, ast.New(ast.Pair, "", ast.NewString(name), cell(d.field(name), field.Child(ast.Type))))
		}
		return ast.New(ast.Struct, "", parts...)
	}
	return ast.NewString(d.json())
}

// fitsStruct reports whether the type has a field for each key of an object.
func fitsStruct(d datum, typ *ast.Node) bool {
	if slices.ContainsFunc(typ.Kids, func(field *ast.Node) bool { return !field.Is(ast.ColumnDef) }) {
		return false
	}
	return !slices.ContainsFunc(d.keys, func(key string) bool {
		return !slices.ContainsFunc(typ.Kids, func(field *ast.Node) bool { return strings.EqualFold(field.Kids[0].Text, key) })
	})
}
