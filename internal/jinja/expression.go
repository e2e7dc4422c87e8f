package jinja

import (
	"strings"

	"github.com/weftsql/weft/internal/jinja/builtin"
	"github.com/weftsql/weft/internal/jinja/syntax"
	"github.com/weftsql/weft/internal/jinja/value"
)

func (f *frame) eval(e *syntax.Expr) value.Value {
	f.spend(e.Span, 1)
	switch e.Kind {
	case syntax.Literal:
		return e.Value
	case syntax.Variable:
		return f.adopt(f.lookup(e.Name, e.Local))
	case syntax.List:
		return value.NewList(f.evalAll(e.Args)...)
	case syntax.Tuple:
		return value.Tuple(f.evalAll(e.Args))
	case syntax.Dict:
		return f.dict(e)
	case syntax.Not:
		return !value.Truth(f.eval(e.Args[0]))
	case syntax.And, syntax.Or:
		if left := f.eval(e.Args[0]); value.Truth(left) == (e.Kind == syntax.Or) {
			return left
		}
		return f.eval(e.Args[1])
	case syntax.Choice:
		return f.choice(e)
	case syntax.Compare:
		return f.compare(e)
	case syntax.Concat:
		var out strings.Builder
		for _, part := range e.Args {
			f.write(&out, e.Span, value.Str(f.printable(part)))
		}
		return out.String()
	case syntax.Captured:
		return f.within(&scope{parent: f.scope}).capture(e.Body)
	case syntax.Definition:
		return &closure{Macro{f.template, e.Macro}, f.Renderer, f.scope}
	case syntax.Call, syntax.Filter, syntax.Test:
		return f.adopt(f.call(e))
	}
	v, err := f.operate(e, f.eval(e.Args[0]))
	f.check(e.Span, "", err)
	return f.adopt(v)
}

// operate applies the operators that package value implements.
func (f *frame) operate(e *syntax.Expr, subject value.Value) (value.Value, error) {
	switch e.Kind {
	case syntax.Attribute:
		return value.Attr(f.weighScan(e, subject), e.Name)
	case syntax.Index:
		return value.Item(f.weighScan(e, subject), f.eval(e.Args[1]))
	case syntax.Slice:
		return value.Slice(f.weigh(e.Span, subject), f.eval(e.Args[1]), f.eval(e.Args[2]), f.eval(e.Args[3]))
	case syntax.Unary:
		return value.Unary(e.Name, subject)
	}
	v, err := value.Binary(e.Name, subject, f.eval(e.Args[1]))
	return f.weigh(e.Span, v), err
}

func (f *frame) evalAll(exprs []*syntax.Expr) []value.Value {
	values := make([]value.Value, len(exprs))
	for i, e := range exprs {
		values[i] = f.eval(e)
	}
	return values
}

func (f *frame) dict(e *syntax.Expr) *value.Dict {
	dict := &value.Dict{}
	for i := 0; i < len(e.Args); i += 2 {
		f.check(e.Args[i].Span, "", dict.Put(f.eval(e.Args[i]), f.eval(e.Args[i+1])))
	}
	return dict
}

func (f *frame) choice(e *syntax.Expr) value.Value {
	switch {
	case value.Truth(f.eval(e.Args[1])):
		return f.eval(e.Args[0])
	case len(e.Args) > 2:
		return f.eval(e.Args[2])
	}
	return value.Undefined{}
}

func (f *frame) compare(e *syntax.Expr) bool {
	left := f.eval(e.Args[0])
	for _, relation := range e.Args[1:] {
		right := f.weighScan(relation, f.eval(relation.Args[0]))
		holds, err := value.Relate(relation.Name, left, right)
		f.check(e.Span, "", err)
		if !holds {
			return false
		}
		left = right
	}
	return true
}

// call applies a function, a filter or a test.
func (f *frame) call(e *syntax.Expr) (result value.Value) {
	subject, name := f.eval(e.Args[0]), e.Name
	if missing, ok := subject.(value.Undefined); ok && e.Kind == syntax.Call {
		f.check(e.Args[0].Span, "", missing)
	}
	args := f.arguments(e.Args[1:])
	library := builtin.Library{Filters: f.Filters, Meter: &f.steps}
	var err error
	switch e.Kind {
	case syntax.Filter:
		result, err = library.Filter(name, subject, args)
	case syntax.Test:
		result, err = library.Test(name, subject, args)
	default:
		result, err = value.Call(subject, args)
		name = e.Args[0].Name
		if macro, ok := subject.(*closure); ok {
			name = macro.def.Name
		} else if err == nil {
			f.weigh(e.Span, result)
		}
	}
	if unknown, ok := err.(*builtin.UnknownError); ok {
		panic(&Error{At: f.errorf(e.Span, "%v", unknown).Suggest(unknown.Name, unknown.Known)})
	}
	f.check(e.Span, name, err)
	return result
}

func (f *frame) arguments(exprs []*syntax.Expr) (args value.Args) {
	addKeyword := func(e *syntax.Expr, name string, v value.Value) {
		f.spend(e.Span, len(args.Keywords)/itemsPerStep)
		if _, repeated := args.Keyword(name); repeated {
			f.fail(e.Span, "argument '%s' is given twice", name)
		}
		args.Keywords = append(args.Keywords, value.Keyword{Name: name, Value: v})
	}
	for _, e := range exprs {
		switch {
		case e.Kind == syntax.Keyword:
			addKeyword(e, e.Name, f.eval(e.Args[0]))
		case e.Kind != syntax.Spread:
			if args.Positional == nil {
				args.Positional = make([]value.Value, 0, len(exprs))
			}
			args.Positional = append(args.Positional, f.eval(e))
		case e.Name == "*":
			items, err := value.Iterate(f.weigh(e.Span, f.eval(e.Args[0])))
			f.check(e.Span, "", err)
			args.Positional = append(args.Positional, items...)
		default:
			dict, ok := value.AsDict(f.eval(e.Args[0]))
			if !ok {
				f.fail(e.Span, "** needs a dict")
			}
			for key, v := range dict.All() {
				addKeyword(e, value.Str(key), v)
			}
		}
	}
	return args
}
