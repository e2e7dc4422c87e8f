package macro

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/jinja/value"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/parse"
)

// conditional is @IF(condition, then, else).
func (x *Expander) conditional(call *ast.Node, env *binding) *ast.Node {
	switch len(call.Kids) {
	case 2:
		return x.choose(call.Kids[0], call.Kids[1], nil, env)
	case 3:
		return x.choose(call.Kids[0], call.Kids[1], call.Kids[2], env)
	}
	x.fail(call, "@IF takes a condition, a value and perhaps another")
	return nil
}

// choose expands one of two branches. When the moment decides, the trace gets both.
func (x *Expander) choose(condition, then, otherwise *ast.Node, env *binding) *ast.Node {
	holds, settled := x.decide(condition, env)
	var results [2]*ast.Node
	for i, branch := range [2]*ast.Node{then, otherwise} {
		if branch != nil && (!settled || holds == (i == 0)) {
			results[i] = x.expand(branch, env)
		}
	}
	if !settled {
		x.noteBranch(results[0])
		x.noteBranch(results[1])
	}
	if holds {
		return results[0]
	}
	return results[1]
}

// noteBranch adds a branch to the trace as a List, in which what could be a table's name is also there as a Name.
func (x *Expander) noteBranch(result *ast.Node) {
	branch := ast.New(ast.List, "")
	for _, n := range spread(result) {
		if name := x.source(n.Unalias()); name.Kind == ast.Name {
			branch.Kids = append(branch.Kids, name)
		}
		branch.Kids = append(branch.Kids, n)
	}
	x.Trace.Unsettled = append(x.Trace.Unsettled, branch)
}

// decide computes a condition, and says whether it is the same at every moment.
func (x *Expander) decide(condition *ast.Node, env *binding) (holds, settled bool) {
	before := len(x.Trace.Unsettled)
	holds = value.Truth(x.constant(condition, env))
	return holds, len(x.Trace.Unsettled) == before
}

// eval is @EVAL(expression).
func (x *Expander) eval(call *ast.Node, env *binding) *ast.Node {
	if len(call.Kids) != 1 {
		x.fail(call, "@EVAL takes one expression")
	}
	return x.literal(x.constant(call.Kids[0], env))
}

// sql is @SQL('text with @variables'): the one operator that reads a value as code.
func (x *Expander) sql(call *ast.Node, env *binding) *ast.Node {
	text := x.signature(call, env, 1, "sql", "into")["sql"]
	return x.reparse(call, x.interpolate(ast.NewString(x.text(text)).At(call), env), expressionOrStatements)
}

func expressionOrStatements(sql string, opts parse.Options) (*ast.Node, error) {
	tree, err := parse.Expr(sql, opts)
	// ANALYZE t would pass for an expression with an alias.
	if err == nil && (tree.Kind != ast.Alias || strings.Contains(strings.ToUpper(sql), " AS ")) {
		return tree, nil
	}
	if script, err := parse.Script(sql, opts); err == nil {
		return several(script.Kids), nil
	}
	return tree, err
}

// reparse reads SQL that an argument holds as text.
func (x *Expander) reparse(at *ast.Node, sql string, read func(string, parse.Options) (*ast.Node, error)) *ast.Node {
	tree, err := read(sql, parse.Options{Dialect: x.Dialect})
	if err != nil {
		x.fail(at, "%v, in %s", err, sql)
		return at
	}
	return Relocate(tree, at.Span)
}

// loop takes apart the arguments of an operator over a list: the list or its items, and then a function.
func (x *Expander) loop(call *ast.Node, env *binding, params int) (items []*ast.Node, lambda *ast.Node, scope *binding) {
	if len(call.Kids) < 2 {
		x.fail(call, "@%s takes a list and a function", call.Text)
	}
	lambda, scope = call.Last(), env
	if b := x.locals.find(strings.ToLower(lambda.Text)); lambda.Kind == ast.MacroVar && b != nil {
		lambda, scope = b.value, x.locals
	}
	if lambda.Kind != ast.Lambda || params > 0 && len(lambda.Kids[0].Kids) != params {
		x.fail(call.Last(), "the last argument of @%s must be a function such as %s", call.Text, [...]string{"x -> x + 1", "x -> x > 1", "(x, y) -> x + y"}[params])
	}
	items = x.arguments(call.Kids[:len(call.Kids)-1], env)
	if len(items) == 1 {
		if items[0].Kind == ast.MacroVar {
			items[0] = x.settle(items[0])
		}
		items = items[0].Items()
	}
	return items, lambda, scope
}

// each is @EACH(list, x -> value). A function of several parameters takes each item apart.
func (x *Expander) each(call *ast.Node, env *binding) *ast.Node {
	items, lambda, scope := x.loop(call, env, 0)
	var results []*ast.Node
	for _, item := range items {
		values := []*ast.Node{item}
		if len(lambda.Kids[0].Kids) > 1 {
			values = item.Items()
		}
		results = append(results, spread(x.apply(call, lambda, scope, values...))...)
	}
	return several(results)
}

// filter is @FILTER(list, x -> condition).
func (x *Expander) filter(call *ast.Node, env *binding) *ast.Node {
	items, lambda, scope := x.loop(call, env, 1)
	var kept []*ast.Node
	for i, item := range items {
		holds, settled := x.decide(lambda.Kids[1], bind(lambda.Kids[0].Kids, items[i:], scope))
		if holds {
			kept = append(kept, item)
		}
		if !settled {
			x.noteBranch(item)
		}
	}
	return several(kept)
}

// reduce is @REDUCE(list, (x, y) -> value).
func (x *Expander) reduce(call *ast.Node, env *binding) (result *ast.Node) {
	items, lambda, scope := x.loop(call, env, 2)
	for _, item := range items {
		if result == nil {
			result = item
		} else {
			result = x.apply(call, lambda, scope, result, item)
		}
	}
	return result
}

// connect is @AND and @OR, which leave out NULL, and are true of nothing.
func (x *Expander) connect(call *ast.Node, env *binding) *ast.Node {
	conditions := slices.DeleteFunc(x.operands(call.Kids, env), func(n *ast.Node) bool { return n.Kind == ast.Null })
	if len(conditions) == 0 {
		return ast.NewBool(true)
	}
	return ast.Chain(strings.ToUpper(call.Text), conditions...)
}

// namedVariable is @VAR and @BLUEPRINT_VAR('name', default).
func (x *Expander) namedVariable(call *ast.Node, env *binding) *ast.Node {
	args := x.signature(call, env, 1, "var_name", "default")
	name := strings.ToLower(x.text(args["var_name"]))
	if strings.EqualFold(call.Text, "VAR") {
		if data, ok := x.projectVariable(name); ok {
			return Literal(data)
		}
	} else if result, ok := x.Blueprint[name]; ok {
		return x.expand(Relocate(result, call.Span), nil)
	}
	if args["default"] != nil {
		return args["default"]
	}
	return Literal(nil)
}
