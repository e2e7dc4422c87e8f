package builtin

import (
	"errors"
	"fmt"

	"github.com/weftsql/weft/internal/jinja/value"
)

// MaxRange is the most numbers that range() gives. Jinja's sandbox, which dbt uses, has the same limit.
const MaxRange = 100_000

// Global returns the function that Jinja offers under a name.
func Global(name string) (value.Value, bool) {
	function, ok := globals[name]
	return function, ok
}

var globals = map[string]value.Func{
	"range":     newRange,
	"dict":      newDict,
	"namespace": newNamespace,
	"cycler":    newCycler,
	"joiner":    newJoiner,
}

func newRange(args value.Args) (value.Value, error) {
	if len(args.Positional) == 1 {
		args.Positional = []value.Value{0, args.Positional[0]}
	}
	start, stop, step := 0, 0, 1
	if err := args.Unpack("start stop step?", &start, &stop, &step); err != nil {
		return nil, err
	}
	if step == 0 {
		return nil, errors.New("the step cannot be zero")
	}
	// Unsigned, because the distance between two ints may not fit in one.
	var count uint
	if step > 0 && start < stop {
		count = (uint(stop-start)-1)/uint(step) + 1
	} else if step < 0 && start > stop {
		count = (uint(start-stop)-1)/uint(-step) + 1
	}
	if count > MaxRange {
		return nil, fmt.Errorf("%d numbers are more than the limit of %d", count, MaxRange)
	}
	numbers := make([]value.Value, count)
	for i := range numbers {
		numbers[i] = start + i*step
	}
	bounds := value.Tuple{start, stop}
	if step != 1 {
		bounds = append(bounds, step)
	}
	return &value.View{Type: "range", Values: numbers, Text: "range" + value.Repr(bounds)}, nil
}

func newDict(args value.Args) (value.Value, error) {
	dict := &value.Dict{}
	return dict, dict.Update(args)
}

// Namespace is the one object whose attributes {% set %} can assign, which carries values out of a loop.
type Namespace struct {
	attrs value.Dict
}

func newNamespace(args value.Args) (value.Value, error) {
	namespace := &Namespace{}
	return namespace, namespace.attrs.Update(args)
}

// Attr reads an attribute.
func (n *Namespace) Attr(name string) (value.Value, bool) { return n.attrs.Get(name) }

// Set assigns an attribute.
func (n *Namespace) Set(name string, v value.Value) { n.attrs.Set(name, v) }

// TypeName is "namespace".
func (*Namespace) TypeName() string { return "namespace" }

func newCycler(args value.Args) (value.Value, error) {
	items := args.Positional
	if len(items) == 0 {
		return nil, errors.New("there is nothing to cycle through")
	}
	cycler := value.Attrs{"items": value.Tuple(items)}
	var position int
	moveTo := func(to int) {
		position = to % len(items)
		cycler["current"], cycler["pos"] = items[position], position
	}
	cycler["next"] = value.Func(func(args value.Args) (value.Value, error) {
		item := items[position]
		moveTo(position + 1)
		return item, args.Unpack("")
	})
	cycler["reset"] = value.Func(func(args value.Args) (value.Value, error) {
		moveTo(0)
		return nil, args.Unpack("")
	})
	moveTo(0)
	return cycler, nil
}

func newJoiner(args value.Args) (value.Value, error) {
	var separator, next value.Value = ", ", ""
	err := args.Unpack("sep?", &separator)
	return value.Func(func(args value.Args) (value.Value, error) {
		current := next
		next = separator
		return current, args.Unpack("")
	}), err
}
