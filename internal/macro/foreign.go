package macro

import (
	"maps"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/print"
)

// Foreign is a macro that is written in another language.
type Foreign struct {
	Hash      string   // of its code
	Variables []string // the project's, that it may read
	// Run gives the SQL of each node that stands in place of the call.
	Run func(*Invocation) ([]string, error)
}

// Invocation is one call of a foreign macro. What the macro asks of it goes into the trace.
type Invocation struct {
	Arguments []Argument

	x         *Expander
	at        *ast.Node
	env       *binding
	unsettled bool
}

// Argument is an expanded argument.
type Argument struct {
	Name string  `json:"name"` // "" for one that is given by position
	SQL  string  `json:"sql"`
	Text *string `json:"text,omitempty"` // of a string or a number
}

// Local is the value of a variable.
type Local struct {
	Form  string `json:"form"` // "" for plain data, "SQL", or the type of a time in microseconds
	Value any    `json:"value"`
}

// Invoke expands the arguments of a call, and hands them to code that is no macro but sees what a macro would.
func (x *Expander) Invoke(call *ast.Node, run func(*Invocation) error) (err error) {
	x.faults, x.steps = nil, 0
	x.guarded(func() { err = run(x.invocation(call, x.locals)) })
	if x.faults != nil {
		return x.faults[0]
	}
	return err
}

func (x *Expander) invocation(call *ast.Node, env *binding) *Invocation {
	in := &Invocation{x: x, at: call, env: env}
	for _, written := range call.Kids {
		var name string
		if written.Kind == ast.NamedArg {
			name, written = written.Kids[0].Dotted(), written.Kids[1]
		}
		value := x.argument(written, env)
		if value == nil {
			value = Literal(nil)
		}
		argument := Argument{Name: name, SQL: in.sql(value)}
		if value.Kind == ast.String || value.Kind == ast.Number {
			argument.Text = &value.Text
		}
		in.Arguments = append(in.Arguments, argument)
	}
	return in
}

func (x *Expander) foreign(f *Foreign, call *ast.Node, env *binding) *ast.Node {
	code := x.Uses(f)
	in := x.invocation(call, env)
	texts, err := f.Run(in)
	if err != nil {
		x.fail(call, "@%s: %v", call.Text, err)
	}
	if in.unsettled && x.Moment.Symbolic {
		for _, argument := range in.Arguments {
			code.Kids = append(code.Kids, ast.NewString(argument.Name), ast.NewString(argument.SQL))
		}
		x.Trace.Unsettled = append(x.Trace.Unsettled, code)
	}
	var nodes []*ast.Node
	for _, text := range texts {
		for _, n := range x.readResult(call, text) {
			nodes = append(nodes, spread(x.expand(Relocate(n, call.Span), env))...)
		}
	}
	switch len(nodes) {
	case 0:
		return nil
	case 1:
		return nodes[0]
	}
	return several(nodes)
}

// Uses notes the variables that foreign code may read, and gives a tree that changes with them and with the code.
func (x *Expander) Uses(f *Foreign) *ast.Node {
	code := ast.New(ast.Tuple, "", ast.NewString(f.Hash))
	for _, name := range f.Variables {
		if data, ok := x.projectVariable(name); ok {
			code.Kids = append(code.Kids, ast.NewString(name), Literal(data))
		}
	}
	return code
}

// readResult reads a macro's text as statements where the call stands for one, and else as a query or as expressions.
func (x *Expander) readResult(call *ast.Node, text string) []*ast.Node {
	options := parse.Options{Dialect: x.Dialect, Templates: true}
	if s := x.statement; s == call || s.Is(ast.MacroCall) && strings.EqualFold(s.Text, "IF") && slices.Index(s.Kids, call) > 0 {
		script, err := parse.Script(text, options)
		if err != nil {
			x.fail(call, "@%s gives %q: %v", call.Text, text, err)
		}
		return script.Kids
	}
	if strings.TrimSpace(text) == "" {
		return nil
	}
	query, err := parse.Query(text, options)
	if err == nil {
		return []*ast.Node{query}
	}
	if list, listErr := parse.Query("SELECT "+text, options); listErr == nil && len(list.Kids) == 1 {
		return list.KidsOf(ast.Projections)
	}
	if list, listErr := parse.Query("SELECT 1 ORDER BY "+text, options); listErr == nil && len(list.Kids) == 2 {
		return list.KidsOf(ast.OrderBy)
	}
	if first, _, _ := strings.Cut(strings.ToUpper(strings.Join(strings.Fields(text), " ")), " "); first != "SELECT" && first != "WITH" {
		_, err = parse.Expr(text, options)
	}
	x.fail(call, "@%s gives %q: %v", call.Text, text, err)
	return nil
}

func (in *Invocation) sql(value *ast.Node) string {
	if value.Kind == ast.Invalid {
		value = ast.New(ast.Array, "", value.Kids...)
	}
	settled := in.x.settle(value)
	in.unsettled = in.unsettled || settled != value
	return print.SQL(settled, in.x.Dialect)
}

// Local gives what @name would at the place of the call, or nil.
func (in *Invocation) Local(name string) *Local {
	x, name := in.x, strings.ToLower(name)
	switch {
	case in.env.find(name) != nil:
	case name == "this_model" && x.Moment.This != nil:
		return &Local{Value: print.SQL(x.Moment.This, x.Dialect)}
	case x.varies(name):
		in.unsettled = true
		data := x.Moment.value(name)
		if t, ok := data.(instant); ok {
			return &Local{string(t.form), t.at}
		}
		if name == "runtime_stage" && x.Moment.Symbolic {
			data = "loading"
		}
		return &Local{Value: data}
	case x.Blueprint[name] == nil:
		return in.Variable(name)
	}
	if value, _ := x.lookup(in.at, name, in.env); value != nil {
		return &Local{"SQL", in.sql(value)}
	}
	return nil
}

// Names gives every name that Local may know.
func (in *Invocation) Names() []string {
	names := slices.AppendSeq(predefinedNames(), maps.Keys(in.x.Blueprint))
	for b := in.env; b != nil; b = b.outer {
		names = append(names, b.name)
	}
	for _, layer := range in.x.Variables {
		names = slices.AppendSeq(names, maps.Keys(layer))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Variable gives one of the project's variables, or nil.
func (in *Invocation) Variable(name string) *Local {
	if data, ok := in.x.projectVariable(name); ok {
		return &Local{Value: data}
	}
	return nil
}

// Blueprint gives the SQL of one of the blueprint's values, or "".
func (in *Invocation) Blueprint(name string) string {
	if written := in.x.Blueprint[name]; written != nil {
		if value := in.x.argument(Relocate(written, in.at.Span), nil); value != nil {
			return in.sql(value)
		}
	}
	return ""
}

// Analysing reports that the call is for no moment in particular.
func (in *Invocation) Analysing() bool { return in.x.Moment.Symbolic }

// Reads notes that the macro may read the table with that Name in ways that its result does not show.
func (in *Invocation) Reads(table *ast.Node) {
	if in.Analysing() {
		in.unsettled = true
		in.x.Trace.Unsettled = append(in.x.Trace.Unsettled, ast.New(ast.List, "", Relocate(table, in.at.Span)))
	}
}

// Columns gives the columns of the table with that Name, or nil. That is no fault before models are linked.
func (in *Invocation) Columns(table *ast.Node) (columns []relation.Column, ok bool) {
	if columns = in.x.columnsOf(table); in.x.Columns == nil {
		in.Reads(table)
	}
	return columns, columns != nil || in.x.Columns == nil
}
