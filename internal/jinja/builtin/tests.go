package builtin

import (
	"cmp"
	"maps"
	"slices"

	"github.com/weftsql/weft/internal/jinja/value"
)

// Test is v is name(args).
func (l Library) Test(name string, v value.Value, args value.Args) (bool, error) {
	if holds, ok := properties[name]; ok {
		return holds(v), args.Unpack("")
	}
	var other value.Value
	if op, ok := relations[name]; ok {
		if err := args.Unpack("other", &other); err != nil {
			return false, err
		}
		holds, err := value.Relate(op, v, other)
		return holds, cmp.Or(err, l.Meter.Weigh(other))
	}
	switch name {
	case "even":
		return hasRemainder(v, 2, 0)
	case "odd":
		return hasRemainder(v, 2, 1)
	case "divisibleby":
		if err := args.Unpack("num", &other); err != nil {
			return false, err
		}
		return hasRemainder(v, other, 0)
	case "sameas":
		err := args.Unpack("other", &other)
		return value.Same(v, other), err
	case "lower", "upper":
		is, err := stringMethod("is"+name)(v, args)
		return is == true, err
	case "filter":
		_, err := l.Filter(value.Str(v), nil, value.Args{})
		return !isA[*UnknownError](err), nil
	case "test":
		_, err := l.Test(value.Str(v), nil, value.Args{})
		return !isA[*UnknownError](err), nil
	}
	known := slices.AppendSeq([]string{"even", "odd", "divisibleby", "sameas", "lower", "upper"}, maps.Keys(properties))
	return false, &UnknownError{"test", name, slices.AppendSeq(known, maps.Keys(relations))}
}

var relations = map[string]string{
	"==": "==", "eq": "==", "equalto": "==",
	"!=": "!=", "ne": "!=",
	"<": "<", "lt": "<", "lessthan": "<",
	">": ">", "gt": ">", "greaterthan": ">",
	"<=": "<=", "le": "<=",
	">=": ">=", "ge": ">=",
	"in": "in",
}

var properties = map[string]func(value.Value) bool{
	"defined":   func(v value.Value) bool { return !value.IsUndefined(v) },
	"undefined": value.IsUndefined,
	"none":      func(v value.Value) bool { return v == nil },
	"true":      func(v value.Value) bool { return v == true },
	"false":     func(v value.Value) bool { return v == false },
	"boolean":   isA[bool],
	"integer":   isA[int],
	"float":     isA[float64],
	"number":    func(v value.Value) bool { return isA[int](v) || isA[float64](v) || isA[bool](v) },
	"string":    isA[string],
	"mapping":   isA[value.Mapping],
	"callable":  func(v value.Value) bool { return isA[value.Callable](v) || value.IsUndefined(v) },
	"iterable":  isIterable,
	"sequence":  isSequence,
	"escaped":   func(value.Value) bool { return false },
}

func isA[T any](v value.Value) bool {
	_, is := v.(T)
	return is
}

func isIterable(v value.Value) bool {
	return isA[value.Iterable](v) || isA[value.Mapping](v) || isA[string](v) || value.IsUndefined(v)
}

func isSequence(v value.Value) bool {
	if view, ok := v.(*value.View); ok {
		return view.Type == "range"
	}
	return isIterable(v) && !isA[*value.Set](v) && !isA[*value.Iterator](v)
}

func hasRemainder(v, divisor value.Value, want int) (bool, error) {
	remainder, err := value.Binary("%", v, divisor)
	return value.Equal(remainder, want), err
}
