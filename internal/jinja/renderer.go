package jinja

import (
	"fmt"
	"strings"

	"github.com/weftsql/weft/internal/jinja/builtin"
	"github.com/weftsql/weft/internal/jinja/syntax"
	"github.com/weftsql/weft/internal/jinja/value"
)

// Limits on one rendering. Those on the size of values and of the output are in package value.
const (
	MaxCallDepth = 250        // macros, and recursive loops, within one another
	MaxSteps     = 20_000_000 // expressions and turns of loops; large values count for more
)

var errCallDepth = fmt.Errorf("calls are nested deeper than the limit of %d", MaxCallDepth)

// Renderer renders templates. The zero value is ready for use and costs nothing to make.
//
// It serves one goroutine at a time. A host function may use the Renderer that is calling it,
// and then shares its limits.
type Renderer struct {
	// Globals resolves a name that the template does not define, each time that it is read. It comes before
	// Jinja's own globals, such as range. It may be nil.
	Globals func(name string) (value.Value, bool)
	// Filters adds to Jinja's filters, or replaces them. The filtered value is the first argument.
	Filters map[string]value.Func
	// Strict makes it an error to print, concatenate or loop over a variable or attribute that is undefined.
	Strict bool

	depth, steps int
}

// Render gives the text of a template.
func (r *Renderer) Render(t *Template) (string, error) {
	v, err := r.run(t, func(f *frame) value.Value { return f.capture(t.body) })
	if err != nil {
		return "", err
	}
	return value.Str(v), nil
}

// Evaluate is Render, except that a template that is one {{ expression }} and nothing else, or that calls return(),
// gives that value instead of its text.
func (r *Renderer) Evaluate(t *Template) (value.Value, error) {
	return r.run(t, func(f *frame) value.Value {
		if len(t.body) == 1 {
			if only, ok := t.body[0].(*syntax.Print); ok {
				return f.printable(only.Value)
			}
		}
		return f.capture(t.body)
	})
}

// Call calls a macro, and gives its text or the value that it passes to return().
func (r *Renderer) Call(m *Macro, args value.Args) (value.Value, error) {
	return r.run(m.template, func(f *frame) value.Value {
		v, err := f.adopt(m).(*closure).Call(args)
		if fault, ok := err.(*Error); ok {
			panic(fault)
		}
		f.check(m.def.Span, m.def.Name, err)
		return v
	})
}

// returned is the panic by which return() leaves a macro from within any expression.
type returned struct{ value value.Value }

// run evaluates in a new frame, and is where return() and faults come to rest.
func (r *Renderer) run(t *Template, evaluate func(*frame) value.Value) (result value.Value, err error) {
	if r.depth == 0 {
		r.steps = 0
	} else if r.depth > MaxCallDepth {
		return nil, errCallDepth
	}
	r.depth++
	defer func() {
		r.depth--
		switch raised := recover().(type) {
		case nil:
		case returned:
			result = raised.value
		case *Error:
			err = raised
		default:
			panic(raised)
		}
	}()
	return evaluate(&frame{Renderer: r, template: t, scope: &scope{}}), nil
}

// frame is the state of one template or macro being rendered.
type frame struct {
	*Renderer
	template *Template
	scope    *scope
	out      *strings.Builder
}

// scope holds the variables of a template, a macro, a block or one turn of a loop. There are few, so a list is fastest.
type scope struct {
	parent    *scope
	variables []value.Keyword
}

func (s *scope) set(name string, v value.Value) {
	for i := range s.variables {
		if s.variables[i].Name == name {
			s.variables[i].Value = v
			return
		}
	}
	if s.variables == nil {
		s.variables = make([]value.Keyword, 0, 4)
	}
	s.variables = append(s.variables, value.Keyword{Name: name, Value: v})
}

func (f *frame) lookup(name string) value.Value {
	for s := f.scope; s != nil; s = s.parent {
		if v, ok := (value.Args{Keywords: s.variables}).Keyword(name); ok {
			return v
		}
	}
	if f.Globals != nil {
		if v, ok := f.Globals(name); ok {
			return v
		}
	}
	if name == "return" {
		return returnFunction{}
	}
	if v, ok := builtin.Global(name); ok {
		return v
	}
	return value.Undefined{Name: name}
}

// spend counts steps against MaxSteps.
func (f *frame) spend(at syntax.Span, steps int) {
	if f.steps += steps; f.steps > MaxSteps {
		f.fail(at, "rendering takes more than the limit of %d steps", MaxSteps)
	}
}

// How much text, and how many items, count as one step.
const (
	bytesPerStep = 64
	itemsPerStep = 16
)

// weigh checks the size of a value that an operation reads or makes, and counts it as work.
func (f *frame) weigh(at syntax.Span, v value.Value) value.Value {
	switch v := v.(type) {
	case string:
		if len(v) > value.MaxText {
			f.check(at, "", value.ErrTooLong)
		}
		f.spend(at, len(v)/bytesPerStep)
	case *value.List, value.Tuple, *value.View:
		n, _ := value.Len(v)
		if n > value.MaxItems {
			f.check(at, "", value.ErrTooMany)
		}
		f.spend(at, n/itemsPerStep)
	}
	return v
}
