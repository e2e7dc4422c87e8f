package jinja

import (
	"fmt"
	"slices"

	"github.com/weftsql/weft/internal/jinja/syntax"
	"github.com/weftsql/weft/internal/jinja/value"
)

// Limits on one rendering. Those on the size of values and of the output are in package value.
const (
	MaxCallDepth = 250        // macros, and recursive loops, within one another
	MaxSteps     = 10_000_000 // expressions and turns of loops; large values count for more
)

// How much text, and how many items, count as one step.
const (
	bytesPerStep = 64
	itemsPerStep = 8
)

var (
	errCallDepth = fmt.Errorf("calls are nested deeper than the limit of %d", MaxCallDepth)
	errSteps     = fmt.Errorf("rendering takes more than the limit of %d steps", MaxSteps)
)

// meter counts the steps of a rendering. Unlike a timeout, it gives the same verdict on every machine.
type meter int

func (m *meter) add(steps int) error {
	if *m += meter(steps); *m > MaxSteps {
		return errSteps
	}
	return nil
}

// Weigh checks the size of a value that an operation reads or makes, and counts it as work.
func (m *meter) Weigh(v value.Value) error {
	items := 0
	switch v := v.(type) {
	case string:
		if len(v) > value.MaxText {
			return value.ErrTooLong
		}
		return m.add(len(v) / bytesPerStep)
	case *value.Iterator:
		items = v.Remaining()
	case *value.List, value.Tuple, *value.View, *value.Dict, *value.Set:
		items, _ = value.Len(v)
	}
	if items > value.MaxItems {
		return value.ErrTooMany
	}
	return m.add(items / itemsPerStep)
}

func (f *frame) spend(at syntax.Span, steps int) {
	if err := f.steps.add(steps); err != nil {
		f.check(at, "", err)
	}
}

func (f *frame) weigh(at syntax.Span, v value.Value) value.Value {
	f.check(at, "", f.steps.Weigh(v))
	return v
}

// removals are the methods that move the other keys of a dict or a set.
var removals = []string{"pop", "popitem", "remove", "discard"}

// weighScan counts a subject that an attribute, an index or a relation has to read through.
// Looking into a dict or a set, and adding to a list, cost the same at any size.
func (f *frame) weighScan(e *syntax.Expr, subject value.Value) value.Value {
	switch subject.(type) {
	case *value.Dict, *value.Set:
		if !slices.Contains(removals, e.Name) {
			return subject
		}
	case *value.List, value.Tuple, *value.View:
		if e.Kind == syntax.Index || e.Name == "append" || e.Name == "extend" {
			return subject
		}
	}
	return f.weigh(e.Span, subject)
}
