package load

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/weftsql/weft/internal/audit"
	"github.com/weftsql/weft/internal/interval"
	"github.com/weftsql/weft/internal/macro"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/python"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/ast"
)

// code is the templates of a model in a SQLMesh project.
type code struct {
	project     *project
	model       *model.Model
	variables   map[string]any
	blueprint   map[string]*ast.Node
	definitions []*ast.Node
	query       *ast.Node
	phases      [model.OnVirtualUpdate + 1][]statement
	audits      []audit.Use
	dependsOn   []model.Read
	unsettled   []*ast.Node        // of the header
	functions   []*python.Function // those that compiling met
}

// Query implements [model.Code].
func (c *code) Query(scope model.Scope, upstream model.Upstream) (*ast.Node, error) {
	x, err := c.expander(&scope, upstream)
	if err != nil {
		return nil, err
	}
	return c.expandQuery(x)
}

// Statements implements [model.Code].
func (c *code) Statements(phase model.Phase, scope model.Scope, upstream model.Upstream) ([]*ast.Node, error) {
	x, err := c.expander(&scope, upstream)
	if err != nil {
		return nil, err
	}
	statements, err := c.expandStatements(x, phase)
	return slices.DeleteFunc(statements, func(n *ast.Node) bool { return n.Kind == ast.Empty }), err
}

// Audits implements [model.Code].
func (c *code) Audits(scope model.Scope, upstream model.Upstream) ([]model.AuditQuery, error) {
	x, err := c.expander(&scope, upstream)
	if err != nil {
		return nil, err
	}
	return c.expandAudits(x)
}

// Expression implements [model.Code].
func (c *code) Expression(node *ast.Node, scope model.Scope) (*ast.Node, error) {
	x, err := c.expander(&scope, nil)
	if err != nil {
		return nil, err
	}
	value, err := x.Value(node)
	return cmp.Or(value, ast.NewBool(true)), err
}

// expander makes one for a moment, or for analysis when scope is nil.
func (c *code) expander(scope *model.Scope, upstream model.Upstream) (*macro.Expander, error) {
	m := c.model
	x := &macro.Expander{
		File: m.File(), Site: m.NameSpan, Dialect: m.Dialect, Moment: c.moment(scope), Variables: c.layers(scope),
		Blueprint: c.blueprint, Templates: c.project.templates, Trace: &macro.Trace{},
	}
	if c.project.functions != nil {
		x.Foreign = c.foreign(scope, upstream)
	}
	if upstream != nil {
		x.Columns = func(table *ast.Node) []relation.Column {
			name := m.Target.Relation(table.Kids, m.Dialect)
			if name == (relation.Name{Table: model.AuditedRows}) || scope != nil && name == scope.This {
				name = m.Name
			}
			return typedColumns(upstream(name))
		}
	}
	return x, x.Define(c.definitions)
}

func (c *code) layers(scope *model.Scope) []map[string]any {
	layers := []map[string]any{c.variables, kindVariables()[c.model.Kind.Name]}
	if scope == nil || len(scope.Variables) == 0 {
		return layers
	}
	overrides := make(map[string]any, len(scope.Variables))
	for name, value := range scope.Variables {
		overrides[strings.ToLower(name)] = value
	}
	return append([]map[string]any{overrides}, layers...)
}

// sample is the moment for which code is analysed, where a macro must know one.
var sample = model.Scope{
	Stage: model.Evaluating, Range: interval.Range{End: interval.Time(24 * time.Hour / time.Microsecond)},
	Environment: "prod", Schemas: []string{"some_schema"}, Views: []relation.Name{{Schema: "some_schema", Table: "some_view"}},
}

func (c *code) moment(scope *model.Scope) macro.Moment {
	symbolic := scope == nil
	scope = cmp.Or(scope, &sample)
	moment := macro.Moment{
		Symbolic: symbolic, Stage: string(scope.Stage), Range: scope.Range, ExecutionTime: scope.ExecutionTime,
		Environment: cmp.Or(scope.Environment, sample.Environment),
	}
	if c.model.Kind.Name == model.Hooks {
		moment.Schemas = append([]string{}, scope.Schemas...)
		for _, view := range scope.Views {
			moment.Views = append(moment.Views, view.String())
		}
	}
	this := cmp.Or(scope.This, c.model.Name)
	if c.model.Kind.Name.Readable() && !this.IsZero() {
		moment.This = model.NameNode(this)
		moment.Table = relation.Name{Catalog: cmp.Or(this.Catalog, c.model.Target.Catalog), Schema: this.Schema, Table: this.Table}
	}
	return moment
}

func (c *code) expandQuery(x *macro.Expander) (*ast.Node, error) {
	if c.query == nil {
		return nil, nil
	}
	// Environments share tables, so their rows cannot depend on which one loads them.
	environment := x.Moment.Environment
	x.Moment.Environment = ""
	query, err := x.Query(c.query)
	x.Moment.Environment = environment
	if err != nil {
		return nil, err
	}
	return nameColumns(query, c.model.Dialect, true), nil
}

// expandStatements gives an Empty node for each statement that expands to nothing.
func (c *code) expandStatements(own *macro.Expander, phase model.Phase) (expanded []*ast.Node, err error) {
	for _, s := range c.phases[phase] {
		x := own
		if s.origin != nil {
			x = own.Within(s.origin.file, own.Dialect)
		}
		nodes, fault := x.Statements(s.node)
		if s.origin != nil {
			fault = c.project.inConfig(s.origin.key, fault)
			for i, n := range nodes {
				nodes[i] = macro.Relocate(n, c.model.NameSpan)
			}
		}
		if len(nodes) == 0 {
			nodes = append(nodes, ast.New(ast.Empty, ""))
		}
		expanded, err = append(expanded, nodes...), join(err, fault)
	}
	return expanded, err
}

func (c *code) expandAudits(x *macro.Expander) (audits []model.AuditQuery, err error) {
	if x.Moment.This != nil {
		x.Moment.This = model.NameNode(relation.Name{Table: model.AuditedRows})
	}
	if x.Moment.Symbolic {
		x.Moment.Stage = string(model.Auditing)
	}
	for _, use := range c.audits {
		query, blocking, fault := use.Expand(x)
		if fault != nil {
			err = join(err, fault)
			continue
		}
		audits = append(audits, model.AuditQuery{Name: use.Name, Blocking: blocking, Query: query, Dialect: cmp.Or(use.Dialect, x.Dialect)})
	}
	return audits, err
}
