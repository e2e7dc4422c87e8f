// Package audit defines audits: queries that return the rows at fault, and so must return none.
package audit

import (
	"maps"
	"slices"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/macro"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// Audit is a definition that models can use, with arguments.
type Audit struct {
	Name        string
	Blocking    bool
	Skip        bool
	Defaults    map[string]*ast.Node
	Definitions []*ast.Node // @DEF statements
	Query       *ast.Node

	// A built-in audit has neither of these: it takes the dialect of the model, and its faults are the model's.
	File    diag.File
	Dialect *dialect.Dialect

	params []string // of a built-in audit; any other takes any argument
}

// Builtin reports whether the audit comes with weft.
func (a *Audit) Builtin() bool { return a.Dialect == nil }

// Use is an audit as a model lists it.
type Use struct {
	*Audit
	Call      *ast.Node // as written
	Arguments map[string]*ast.Node
}

// NewUse reads the arguments of a call. Errors point into the file.
func NewUse(a *Audit, call *ast.Node, file diag.File) (Use, error) {
	use := Use{a, call, map[string]*ast.Node{}}
	fault := func(n *ast.Node, format string, args ...any) *diag.Error {
		start, end := n.Range()
		return file.Errorf(start, end, format, args...)
	}
	if call.Kind != ast.Call {
		call = call.WithKids()
	}
	params := a.params
	for _, arg := range call.Kids {
		name, value := macro.Named(arg)
		name = builtinParameter(name, params)
		switch {
		case name == "":
			return use, fault(arg, "the arguments of an audit have names").WithHint("write %s(name := value)", a.Name)
		case use.Arguments[name] != nil:
			return use, fault(arg, "the argument %s is given twice", name)
		case a.Builtin() && name != "blocking" && !slices.Contains(params, name):
			return use, fault(arg, "the audit %s has no argument %s", a.Name, name).Suggest(name, params)
		}
		use.Arguments[name] = value
	}
	for _, param := range params {
		if use.Arguments[param] == nil && a.Defaults[param] == nil {
			return use, fault(call, "the audit %s needs the argument %s", a.Name, param)
		}
	}
	return use, nil
}

// Expand gives the audit's query for this use, and whether a failure blocks. The expander is the model's, and so are
// the spans of the result.
func (u Use) Expand(caller *macro.Expander) (query *ast.Node, blocking bool, err error) {
	x, query := caller.Within(u.File, u.Dialect), u.Query
	if u.Builtin() {
		x, query = caller.Within(caller.File, caller.Dialect), macro.Portable(query, caller.Dialect)
		x.Site = u.Call.Span
	}
	if blocking, err = u.give(caller, x); err != nil {
		return nil, false, err
	}
	if err := x.Define(u.Definitions); err != nil {
		return nil, false, err
	}
	if query, err = x.Query(query); err != nil || u.Builtin() {
		return query, blocking, err
	}
	return macro.Relocate(query, u.Call.Span), blocking, nil
}

// give expands the arguments with the caller's variables, and makes them the variables of the audit.
func (u Use) give(caller, x *macro.Expander) (blocking bool, err error) {
	blocking = u.Blocking
	for _, name := range slices.Sorted(maps.Keys(u.Arguments)) {
		value, err := caller.Value(u.Arguments[name])
		switch {
		case err != nil:
			return false, err
		case value == nil:
			value = macro.Literal(nil)
		case !u.Builtin():
			value = macro.Relocate(value, ast.Span{})
		}
		if x.Give(name, value); name == "blocking" {
			if value.Kind != ast.Bool {
				start, end := u.Arguments[name].Range()
				return false, caller.File.Errorf(start, end, "blocking must be true or false")
			}
			blocking = value.Text == "TRUE"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(u.Defaults)) {
		if u.Arguments[name] == nil {
			value, err := x.Value(u.Defaults[name])
			if err != nil {
				return false, err
			}
			x.Give(name, value)
		}
	}
	return blocking, nil
}
