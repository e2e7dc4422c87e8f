package unittest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/interval"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/internal/render"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/print"
)

// program is a test as SQL for the tests' engine.
type program struct {
	definitions []string // statements that create the functions that the query calls
	inputs      []input
	checks      []check
	produce     func(context.Context, *engine.Session) error // runs a Python model; nil for any other
}

// check is one query with the rows that it must give.
type check struct {
	*fixture
	sql      string
	expected string // the query of a fixture that is one
	ordered  bool
}

// compiler turns one test into a program.
type compiler struct {
	*Test
	model   *model.Model
	models  *model.Set
	hooks   []*model.Model
	dialect *dialect.Dialect // of the tests' engine

	scope  model.Scope
	frozen bool // the test sets the execution time
}

func (c *compiler) compile(now interval.Time) (*program, error) {
	if c.model.Query == nil && c.model.Program == nil {
		return nil, c.keys.Model.Errorf("%s is of the kind %s, and has no query to test", c.model.Name, c.model.Kind.Name)
	}
	if err := c.readVars(now); err != nil {
		return nil, err
	}
	given, err := c.givenInputs()
	if err != nil {
		return nil, err
	}
	if c.model.Program != nil {
		return c.compileProgram(given)
	}
	tree, read, err := c.render(given)
	if err != nil {
		return nil, err
	}
	p := &program{}
	for _, name := range read {
		if given[name] == nil {
			return nil, c.missingInput(name)
		}
		sql, err := c.inputSQL(name, given[name])
		if err != nil {
			return nil, err
		}
		p.inputs = append(p.inputs, input{name, sql})
	}
	for _, output := range c.outputs {
		check, err := c.check(tree, output, p.inputs)
		if err != nil {
			return nil, err
		}
		p.checks = append(p.checks, check)
	}
	if callsUnknown(tree, c.dialect) {
		p.definitions, err = c.definitions()
	}
	return p, err
}

// givenInputs finds the table that each input stands for. A model that reads itself finds no rows, unless given some.
func (c *compiler) givenInputs() (map[relation.Name]*fixture, error) {
	given := map[relation.Name]*fixture{}
	for _, f := range c.inputs {
		name := tableName(f.name, c.model)
		if name.IsZero() {
			return nil, f.at.KeyErrorf("%s is not the name of a table", f.name)
		}
		if given[name] != nil {
			return nil, f.at.KeyErrorf("the rows of %s are given twice", name)
		}
		given[name] = f
	}
	if given[c.model.Name] == nil {
		given[c.model.Name] = &fixture{at: c.at}
	}
	return given, nil
}

// tableName reads a name as the model's query would, or else in the spelling that weft shows names in.
func tableName(text string, m *model.Model) relation.Name {
	if parts, err := parse.Name(text, parse.Options{Dialect: m.Dialect}); err == nil && parts.Is(ast.Name) {
		if name := m.Target.Relation(parts.Kids, m.Dialect); reads(m, name) {
			return name
		}
	}
	name, err := relation.Parse(strings.ReplaceAll(text, "`", `"`))
	if err != nil || name.Table == "" {
		return relation.Name{}
	}
	name = m.Target.Relation(model.NameNode(name).Kids, m.Dialect)
	for _, read := range m.Reads {
		if strings.EqualFold(read.Name.String(), name.String()) {
			return read.Name
		}
	}
	return name
}

// alias is the name of an input's CTE.
func alias(name relation.Name) relation.Name { return relation.Name{Table: "input " + name.String()} }

// render gives the model's query on the CTEs of its inputs, and the tables that it reads.
func (c *compiler) render(given map[relation.Name]*fixture) (tree *ast.Node, read []relation.Name, err error) {
	renderer := render.Renderer{Models: c.neighbours(given), Dialect: c.dialect, Locate: func(name relation.Name) relation.Name {
		if given[name] == nil && c.isEmbedded(name) {
			return relation.Name{}
		}
		if !slices.Contains(read, name) {
			read = append(read, name)
		}
		return alias(name)
	}}
	if c.scope.This = alias(c.model.Name); c.model.ReadsItself || c.model.FromDbt() && given[c.model.Name].name != "" {
		read = append(read, c.model.Name)
	}
	if tree, err = renderer.Tree(c.model, c.scope); err != nil {
		return nil, nil, err
	}
	if c.frozen { // an embedded model may have been inlined as text
		if whole, err := parse.Query(print.SQL(tree, c.dialect), parse.Options{Dialect: c.dialect}); err == nil {
			tree = whole
		}
	}
	return c.freeze(tree), read, nil
}

func (c *compiler) isEmbedded(name relation.Name) bool {
	m := c.models.Get(name)
	return m != nil && m.Kind.Name == model.Embedded
}

// neighbours makes a model of every table that the query may read, since only the names of models are replaced.
func (c *compiler) neighbours(given map[relation.Name]*fixture) *model.Set {
	found := map[relation.Name]*model.Model{}
	var add func(name relation.Name)
	add = func(name relation.Name) {
		if found[name] != nil {
			return
		}
		m := c.models.Get(name)
		if m == nil {
			m = &model.Model{Name: name, Kind: model.Kind{Name: model.View}, Dialect: c.model.Dialect, Target: c.model.Target}
		}
		if found[name] = m; m == c.model || c.isEmbedded(name) {
			for _, read := range slices.Concat(m.Parents, m.Sources) {
				if given[read] != nil || c.models.Get(read) != nil || !c.mayExist(read) {
					add(read)
				}
			}
		}
	}
	for name := range given {
		add(name)
	}
	return model.NewSet(slices.Collect(maps.Values(found)))
}

// mayExist reports whether the tests' engine could have a table that is no model and no input.
func (c *compiler) mayExist(name relation.Name) bool {
	return c.gateway.TestConnection != nil && len(c.inputs) == 0 || name.Schema == "information_schema" || name.Schema == "pg_catalog"
}

// missingInput is the fault of a test that gives no rows for a table.
type missingInput struct {
	error
	table relation.Name
}

func (c *compiler) missingInput(name relation.Name) error {
	fault := c.at.KeyErrorf("%s gives no rows for %s, which %s reads", c.Name, name, c.model.Name).
		WithHint("add it under inputs, with [] if it is to be empty")
	for _, f := range c.inputs {
		if diag.Nearest(f.name, []string{name.String()}) != "" && !reads(c.model, tableName(f.name, c.model)) {
			fault = fault.WithHint("is the input %s a misspelling of it?", f.name)
		}
	}
	return &missingInput{fault, name}
}

func reads(m *model.Model, name relation.Name) bool {
	return slices.ContainsFunc(m.Reads, func(r model.Read) bool { return r.Name == name })
}

func (c *compiler) check(tree *ast.Node, output *fixture, inputs []input) (check, error) {
	k := check{fixture: output, ordered: isOrdered(tree) && !c.model.FromDbt()}
	if output.name != "" {
		names := cteNames(tree)
		position := indexOf(names).find(strings.Trim(output.name, `"`))
		if position < 0 {
			return k, output.at.KeyErrorf("%s has no CTE named %s", c.model.Name, output.name).Suggest(output.name, names)
		}
		with := tree.Child(ast.With)
		cte := with.Kids[position]
		k.ordered = isOrdered(cte.Kids[1])
		tree = ast.NewSelect([]*ast.Node{ast.New(ast.Star, "")}, ast.NewTable(ast.New(ast.Name, "", cte.AliasName()), nil)).WithClause(with)
	}
	k.sql = c.withInputs(print.SQL(tree, c.dialect), inputs)
	if !output.query.IsNull() {
		k.expected, _ = c.fixtureQuery(output)
	}
	return k, nil
}

func cteNames(tree *ast.Node) (names []string) {
	for _, cte := range tree.KidsOf(ast.With) {
		names = append(names, cte.AliasName().Text)
	}
	return names
}

func isOrdered(query *ast.Node) bool {
	if query.Child(ast.OrderBy) != nil {
		return true
	}
	return query.Is(ast.Subquery) && slices.ContainsFunc(query.Kids, func(kid *ast.Node) bool { return kid.IsQuery() && isOrdered(kid) })
}

func (c *compiler) withInputs(query string, inputs []input) string {
	if len(inputs) == 0 {
		return query
	}
	ctes := make([]string, len(inputs))
	for i, in := range inputs {
		ctes[i] = fmt.Sprintf("%s AS (%s)", print.SQL(model.NameNode(alias(in.name)), c.dialect), in.sql)
	}
	return fmt.Sprintf("WITH %s\nSELECT * FROM (%s) AS tested", strings.Join(ctes, ",\n"), query)
}

func callsUnknown(tree *ast.Node, d *dialect.Dialect) bool {
	for n := range tree.All() {
		if n.Kind == ast.Method || n.Kind == ast.Call && !d.Function(n.Text).Known() {
			return true
		}
	}
	return false
}

// definitions gives those of the before_all and pre-statements that create functions. The others would need tables.
func (c *compiler) definitions() (statements []string, err error) {
	renderer := render.Renderer{Models: c.models, Dialect: c.dialect, Locate: func(name relation.Name) relation.Name { return name }}
	for _, m := range append(slices.Clone(c.hooks), c.model) {
		if !slices.ContainsFunc(m.Phases[model.Before], func(n *ast.Node) bool { return isDefinition(print.SQL(n, m.Dialect)) }) {
			continue
		}
		before, err := renderer.Statements(m, model.Before, c.scope)
		if err != nil {
			return nil, err
		}
		statements = append(statements, slices.DeleteFunc(before, func(statement string) bool { return !isDefinition(statement) })...)
	}
	return statements, nil
}

func isDefinition(statement string) bool {
	creates := false
	for word := range strings.FieldsSeq(strings.ToUpper(statement)) {
		switch word {
		case "CREATE":
			creates = true
		case "OR", "REPLACE", "TEMP", "TEMPORARY":
		default:
			return creates && (word == "MACRO" || word == "FUNCTION" || word == "SCHEMA")
		}
	}
	return false
}
