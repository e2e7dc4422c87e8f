package jinja

import (
	"maps"

	"github.com/weftsql/weft/internal/jinja/syntax"
	"github.com/weftsql/weft/internal/jinja/value"
)

// Reference is one use of a name that may have to come from Globals.
type Reference struct {
	Name       string // dbt_utils, in dbt_utils.star(ref('a'))
	Attr       string // star, or "" when no attribute follows
	Called     bool
	Args       value.Args // of the call; those that are not constant are value.Undefined
	Start, End int
}

// References lists the uses of global names in order, in branches that might not run too.
func (t *Template) References() []Reference {
	w := walker{bound: map[string]bool{}}
	w.block(t.body)
	return w.found
}

// References lists the uses of global names in the macro, its own name included if it is recursive.
func (m *Macro) References() []Reference {
	w := walker{bound: map[string]bool{}}
	w.macro(m.def)
	return w.found
}

// walker finds the names that are read where they are not certain to be bound.
type walker struct {
	bound map[string]bool
	trail []string // the names in bound, oldest first
	found []Reference
}

func (w *walker) bind(names ...string) {
	for _, name := range names {
		if !w.bound[name] {
			w.bound[name] = true
			w.trail = append(w.trail, name)
		}
	}
}

// scoped runs visit, then forgets and returns the names that it bound.
func (w *walker) scoped(visit func()) map[string]bool {
	mark := len(w.trail)
	visit()
	names := map[string]bool{}
	for _, name := range w.trail[mark:] {
		names[name] = true
		delete(w.bound, name)
	}
	w.trail = w.trail[:mark]
	return names
}

func (w *walker) scopedBlock(body []syntax.Stmt) map[string]bool {
	return w.scoped(func() { w.block(body) })
}

func (w *walker) block(body []syntax.Stmt) {
	for _, stmt := range body {
		switch s := stmt.(type) {
		case *syntax.Print:
			w.expr(s.Value)
		case *syntax.Do:
			w.expr(s.Value)
		case *syntax.Set:
			if s.Value.Kind == syntax.Definition {
				w.target(s.Target)
			}
			w.expr(s.Value)
			w.target(s.Target)
		case *syntax.If:
			w.branches(s)
		case *syntax.For:
			w.loop(s)
		case *syntax.With:
			w.with(s)
		}
	}
}

func (w *walker) branches(s *syntax.If) {
	var bound []map[string]bool
	for _, branch := range s.Branches {
		w.expr(branch.Condition)
		bound = append(bound, w.scopedBlock(branch.Body))
	}
	inAll := w.scopedBlock(s.Else)
	for _, names := range bound {
		maps.DeleteFunc(inAll, func(name string, _ bool) bool { return !names[name] })
	}
	for name := range inAll {
		w.bind(name)
	}
}

func (w *walker) loop(s *syntax.For) {
	w.expr(s.Items)
	w.scoped(func() {
		w.target(s.Target)
		w.expr(s.Condition)
		w.bind("loop")
		w.block(s.Body)
	})
	w.scopedBlock(s.Else)
}

func (w *walker) with(s *syntax.With) {
	for _, binding := range s.Bindings {
		w.expr(binding.Value)
	}
	w.scoped(func() {
		for _, binding := range s.Bindings {
			w.target(binding.Target)
		}
		w.block(s.Body)
	})
}

func (w *walker) macro(def *syntax.Macro) {
	w.scoped(func() {
		w.bind("varargs", "kwargs", "caller")
		for _, param := range def.Params {
			w.expr(param.Default)
			w.bind(param.Name)
		}
		w.block(def.Body)
	})
}

func (w *walker) target(e *syntax.Expr) {
	switch e.Kind {
	case syntax.Variable:
		w.bind(e.Name)
	case syntax.Tuple:
		for _, item := range e.Args {
			w.target(item)
		}
	default:
		w.expr(e.Args[0])
	}
}

func (w *walker) expr(e *syntax.Expr) {
	switch {
	case e == nil, w.reference(e):
	case e.Kind == syntax.Definition:
		w.macro(e.Macro)
	case e.Kind == syntax.Captured:
		w.scopedBlock(e.Body)
	default:
		for _, arg := range e.Args {
			w.expr(arg)
		}
	}
}

// reference records e if it is name, name.attr or a call of either, for a name that is not bound.
func (w *walker) reference(e *syntax.Expr) bool {
	ref := Reference{Start: e.Start, End: e.End}
	var args []*syntax.Expr
	if e.Kind == syntax.Call {
		ref.Called, e, args = true, e.Args[0], e.Args[1:]
	}
	switch e.Kind {
	case syntax.Attribute:
		ref.Attr, e = e.Name, e.Args[0]
	case syntax.Index:
		if key, ok := e.Args[1].Value.(string); ok {
			ref.Attr, e = key, e.Args[0]
		}
	}
	if e.Kind != syntax.Variable || e.Local || w.bound[e.Name] {
		return false
	}
	ref.Name = e.Name
	for _, arg := range args {
		if arg.Kind == syntax.Keyword {
			ref.Args.Keywords = append(ref.Args.Keywords, value.Keyword{Name: arg.Name, Value: constant(arg.Args[0])})
		} else {
			ref.Args.Positional = append(ref.Args.Positional, constant(arg))
		}
	}
	w.found = append(w.found, ref)
	for _, arg := range args {
		w.expr(arg)
	}
	return true
}

// constant gives the value of a literal or of a collection of literals, and Undefined for anything else.
func constant(e *syntax.Expr) value.Value {
	if e == nil || !isConstant(e) {
		return value.Undefined{}
	}
	v, err := new(Renderer).run(&Template{}, func(f *frame) value.Value { return f.eval(e) })
	if err != nil {
		return value.Undefined{}
	}
	return v
}

func isConstant(e *syntax.Expr) bool {
	switch e.Kind {
	case syntax.Literal, syntax.List, syntax.Tuple, syntax.Dict, syntax.Unary:
		for _, arg := range e.Args {
			if !isConstant(arg) {
				return false
			}
		}
		return true
	}
	return false
}
