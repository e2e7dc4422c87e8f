package unittest

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/dialect/duckdb"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/scope"
	"github.com/weftsql/weft/sql/translate"
	"github.com/weftsql/weft/sql/types"
)

// typer finds the types that models state for their columns, in the dialect of the tests' engine.
type typer struct {
	to *dialect.Dialect
}

// ofColumn gives the type from columns (...) or from a cast, in the model or upstream if it only passes the column
// on. It is nil where nothing states one.
func (t typer) ofColumn(m *model.Model, position int) *ast.Node {
	if position < len(m.Declared) {
		return t.translated(parseType(m.Declared[position].Type, m.Target.Dialect), m.Target.Dialect)
	}
	if m.Scopes == nil || m.Scopes.Root.Open || position >= len(m.Scopes.Root.Columns) {
		if m.Kind.Name.KeepsHistory() && position >= len(m.Columns)-2 {
			return t.translated(parseType(cmp.Or(m.Kind.History.TimeType, "TIMESTAMP"), m.Target.Dialect), m.Target.Dialect)
		}
		return nil
	}
	return t.ofExpr(m, &m.Scopes.Root.Columns[position].Expr)
}

func (t typer) ofExpr(m *model.Model, e *scope.Expr) *ast.Node {
	if e.Node != nil && e.Node.Unparen().Is(ast.Cast) {
		return t.translated(e.Node.Unparen().Kids[1], m.Dialect)
	}
	ref := e.Bare()
	if ref == nil || len(ref.Targets) != 1 {
		return nil
	}
	switch target, source := ref.Targets[0], ref.Targets[0].Source; {
	case source == nil || source.Recursive || target.Column < 0:
	case source.Query != nil && !source.Query.Open && int(target.Column) < len(source.Query.Columns):
		return t.ofExpr(m, &source.Query.Columns[target.Column].Expr)
	default:
		if parent, ok := source.Key.(*model.Model); ok && parent.Name != m.Name {
			return t.ofColumn(parent, int(target.Column))
		}
	}
	return nil
}

// computed gives the columns of a model with the types that follow from its query, in DuckDB's dialect.
func computed(m *model.Model, models *model.Set, known map[*model.Model][]types.Column) []types.Column {
	if columns, ok := known[m]; ok || m == nil {
		return columns
	}
	known[m] = nil // it may read itself
	var inferred []types.Column
	if m.Query != nil {
		inferred = types.Infer(m.Query, m.Dialect, func(name *ast.Node) []types.Column {
			columns := slices.Clone(computed(models.Get(m.Target.Relation(name.Kids, m.Dialect)), models, known))
			for i := range columns {
				columns[i].Name = m.Dialect.Normalize(columns[i].Name, false)
			}
			return columns
		}).Columns(m.Query)
	}
	for i, name := range m.Columns {
		column := types.Column{Name: name, Type: typer{duckdb.Dialect()}.ofColumn(m, i)}
		if column.Type == nil && i < len(inferred) {
			column.Type = inferred[i].Type
		}
		known[m] = append(known[m], column)
	}
	return known[m]
}

// typeFromValues is for a column whose type nothing states. Dates in quotes are text, unless the model computes dates.
func (c *compiler) typeFromValues(table relation.Name, position int, values []datum) *ast.Node {
	if slices.ContainsFunc(values, datum.isQuotedMoment) {
		columns := computed(c.models.Get(table), c.models, map[*model.Model][]types.Column{})
		if position < len(columns) && types.FamilyOf(columns[position].Type)&types.Moment != 0 {
			return typer{c.dialect}.translated(columns[position].Type, duckdb.Dialect())
		}
	}
	return inferType(values)
}

// translated gives nil for a type that the tests' engine lacks, so that the values decide.
func (t typer) translated(typ *ast.Node, from *dialect.Dialect) *ast.Node {
	if typ == nil {
		return nil
	}
	typ, err := translate.Tree(typ, translate.Options{From: from, To: t.to})
	if err != nil {
		return nil
	}
	return typ
}

// parseType gives nil for a type that it cannot read, whose values then count as text.
func parseType(text string, d *dialect.Dialect) *ast.Node {
	typ, err := parse.Type(text, parse.Options{Dialect: d})
	if err != nil {
		return nil
	}
	return typ
}

func newType(name string, parameters ...*ast.Node) *ast.Node {
	return ast.New(ast.Type, name, parameters...)
}

func typeName(typ *ast.Node) string {
	if typ == nil {
		return ""
	}
	return typ.Text
}

func isNested(typ *ast.Node) bool {
	name := typeName(typ)
	return (name == "ARRAY" || name == "STRUCT" || name == "MAP") && len(typ.Kids) > 0
}

func isJSON(typ *ast.Node) bool { return typeName(typ) == "JSON" || typeName(typ) == "JSONB" }

// elementType is that of the items of an array, or of the values of a map.
func elementType(typ *ast.Node) *ast.Node {
	if typ.Text == "MAP" {
		return typ.Last()
	}
	return typ.Kids[0]
}

// inferType gives the type that holds all the values, or nil if all are NULL.
func inferType(values []datum) *ast.Node {
	values = slices.DeleteFunc(values, func(d datum) bool { return d.kind == null })
	if len(values) == 0 {
		return nil
	}
	if slices.ContainsFunc(values, func(d datum) bool { return d.kind != values[0].kind }) {
		return newType("TEXT")
	}
	switch values[0].kind {
	case boolean:
		return newType("BOOLEAN")
	case number:
		return inferNumber(values)
	case moment:
		return inferMoment(values)
	case list:
		var items []datum
		for _, d := range values {
			items = append(items, d.items...)
		}
		return newType("ARRAY", cmp.Or(inferType(items), newType("TEXT")))
	case object:
		return inferStruct(values)
	}
	return newType("TEXT")
}

// inferNumber takes fractions for floats, unless they have more digits than a float keeps.
func inferNumber(values []datum) *ast.Node {
	const floatDigits, decimalDigits = 15, 38
	var widest uint64
	whole, scale, digits, integers := 0, 0, 0, true
	for _, d := range values {
		if strings.ContainsAny(d.text, "eEn") { // an exponent, nan or inf
			return newType("DOUBLE PRECISION")
		}
		before, after, isFraction := strings.Cut(strings.TrimLeft(d.text, "+-"), ".")
		size, _ := strconv.ParseUint(before, 10, 64) // the greatest, if it is out of range
		widest, integers = max(widest, size), integers && !isFraction
		whole, scale, digits = max(whole, len(before)), max(scale, len(after)), max(digits, len(strings.Trim(before+after, "0")))
	}
	switch {
	case integers && widest <= math.MaxInt32:
		return newType("INT")
	case integers && widest <= math.MaxInt64:
		return newType("BIGINT")
	case (integers || digits > floatDigits) && whole+scale <= decimalDigits:
		return newType("DECIMAL", ast.NewInt(whole+scale), ast.NewInt(scale))
	}
	return newType("DOUBLE PRECISION")
}

func inferMoment(values []datum) *ast.Node {
	name := "DATE"
	for _, d := range values {
		if _, layout := parseMoment(d.text); strings.Contains(layout, "Z") {
			return newType("TIMESTAMPTZ")
		} else if layout != time.DateOnly {
			name = "TIMESTAMP"
		}
	}
	return newType(name)
}

func inferStruct(values []datum) *ast.Node {
	var names []string
	fields := map[string][]datum{}
	for _, d := range values {
		for i, key := range d.keys {
			if fields[key] == nil {
				names = append(names, key)
			}
			fields[key] = append(fields[key], d.items[i])
		}
	}
	if len(names) == 0 {
		return newType("JSON")
	}
	definitions := make([]*ast.Node, len(names))
	for i, name := range names {
		definitions[i] = ast.New(ast.ColumnDef, "", ast.NewQuoted(name), cmp.Or(inferType(fields[name]), newType("TEXT")))
	}
	return newType("STRUCT", definitions...)
}
