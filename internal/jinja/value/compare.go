package value

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

// Equal is Python's ==. Values nested deeper than MaxDepth are unequal.
func Equal(a, b Value) bool {
	if s, ok := a.(string); ok {
		t, ok := b.(string)
		return ok && s == t
	}
	var c comparison
	return c.equal(a, b, 0)
}

// comparison remembers the pairs of collections that it has met, once there are many, so that values that
// share their parts do not take exponential time.
type comparison struct {
	visits int
	met    map[[2]*Value]bool
}

const rememberAfter = 1000

func (c *comparison) equal(a, b Value, depth int) bool {
	if order, ok := compareScalars(a, b); ok {
		return order == 0 && !isNaN(a)
	}
	a, b = unnamed(a), unnamed(b)
	switch a := a.(type) {
	case *List:
		b, ok := b.(*List)
		return ok && (a == b || c.equalItems(a.Values, b.Values, depth))
	case Tuple:
		b, ok := b.(Tuple)
		return ok && c.equalItems(a, b, depth)
	case *View:
		b, ok := b.(*View)
		return ok && a.Type == b.Type && c.equalItems(a.Values, b.Values, depth)
	case *Dict:
		b, ok := b.(*Dict)
		return ok && (a == b || c.equalDicts(a, b, depth))
	case *Set:
		b, ok := b.(*Set)
		return ok && len(a.Items()) == len(b.Items()) && a.within(b)
	case Undefined:
		return IsUndefined(b)
	}
	return Same(a, b)
}

func (c *comparison) equalItems(a, b []Value, depth int) bool {
	if len(a) != len(b) || depth > MaxDepth {
		return false
	}
	return c.alreadyMet(a, b) || slices.EqualFunc(a, b, func(x, y Value) bool { return c.equal(x, y, depth+1) })
}

func (c *comparison) equalDicts(a, b *Dict, depth int) bool {
	if a.Len() != b.Len() || depth > MaxDepth {
		return false
	}
	if c.alreadyMet(a.values, b.values) {
		return true
	}
	for i, key := range a.keys {
		if other, found := b.Get(key); !found || !c.equal(a.values[i], other, depth+1) {
			return false
		}
	}
	return true
}

func (c *comparison) alreadyMet(a, b []Value) bool {
	if c.visits++; c.visits < rememberAfter || len(a) == 0 {
		return false
	}
	if c.met == nil {
		c.met = map[[2]*Value]bool{}
	}
	pair := [2]*Value{&a[0], &b[0]}
	met := c.met[pair]
	c.met[pair] = true
	return met
}

// Same is Python's `is`.
func Same(a, b Value) bool {
	if a == nil || b == nil {
		return a == b
	}
	x, y := reflect.ValueOf(a), reflect.ValueOf(b)
	switch {
	case x.Type() != y.Type():
		return false
	case x.Kind() == reflect.Slice || x.Kind() == reflect.Map:
		return x.Len() == y.Len() && x.Pointer() == y.Pointer()
	}
	return x.Comparable() && y.Comparable() && a == b
}

func isNaN(v Value) bool {
	f, ok := v.(float64)
	return ok && math.IsNaN(f)
}

func compareScalars(a, b Value) (int, bool) {
	if x, ok := AsInt(a); ok {
		if y, ok := AsInt(b); ok {
			return cmp.Compare(x, y), true
		}
	}
	if x, ok := AsFloat(a); ok {
		if y, ok := AsFloat(b); ok {
			return cmp.Compare(x, y), true
		}
	}
	if x, ok := a.(string); ok {
		if y, ok := b.(string); ok {
			return strings.Compare(x, y), true
		}
	}
	if x, ok := a.(Ordered); ok {
		return x.Compare(b)
	}
	if y, ok := b.(Ordered); ok {
		order, ok := y.Compare(a)
		return -order, ok
	}
	return 0, false
}

// Compare orders two values as Python's < does: the result is below zero when a is less than b.
func Compare(a, b Value) (int, error) {
	for range MaxDepth {
		if order, ok := compareScalars(a, b); ok {
			return order, nil
		}
		x, y, ok := sameKindOfSequence(unnamed(a), unnamed(b))
		if !ok {
			return 0, cmp.Or(Defined(a, b), fmt.Errorf("cannot order %s and %s", TypeName(a), TypeName(b)))
		}
		i := 0
		for i < len(x) && i < len(y) && Equal(x[i], y[i]) {
			i++
		}
		if i == len(x) || i == len(y) {
			return cmp.Compare(len(x), len(y)), nil
		}
		a, b = x[i], y[i]
	}
	return 0, ErrTooDeep
}

func sameKindOfSequence(a, b Value) (x, y []Value, ok bool) {
	switch a := a.(type) {
	case *List:
		if b, ok := b.(*List); ok {
			return a.Values, b.Values, true
		}
	case Tuple:
		b, ok := b.(Tuple)
		return a, b, ok
	}
	return nil, nil, false
}

// Relate applies one of ==, !=, <, <=, >, >=, in and "not in".
func Relate(op string, a, b Value) (bool, error) {
	switch op {
	case "==", "!=":
		return Equal(a, b) == (op == "=="), nil
	case "in", "not in":
		found, err := Contains(b, a)
		return found == (op == "in"), err
	case ">", ">=":
		a, b = b, a
	}
	orEqual := strings.HasSuffix(op, "=")
	if x, ok := a.(*Set); ok {
		if y, ok := b.(*Set); ok {
			return x.within(y) && (orEqual || !y.within(x)), nil
		}
	}
	order, err := Compare(a, b)
	return (order < 0 || orEqual && order == 0) && !isNaN(a) && !isNaN(b), err
}

// Contains is Python's `item in container`.
func Contains(container, item Value) (bool, error) {
	switch container := container.(type) {
	case string:
		part, ok := item.(string)
		if !ok {
			return false, cmp.Or(Defined(item), fmt.Errorf("cannot look for %s in a string", TypeName(item)))
		}
		return strings.Contains(container, part), nil
	case *Set:
		return container.Has(item), nil
	case Indexer:
		_, found := container.Get(item)
		return found, nil
	}
	items, err := Iterate(container)
	return indexOf(items, item) >= 0, err
}

func indexOf(items []Value, v Value) int {
	return slices.IndexFunc(items, func(item Value) bool { return Equal(item, v) })
}

// Sorted returns the items in the stable order of their keys.
func Sorted(items []Value, key func(Value) (Value, error), reverse bool) ([]Value, error) {
	type keyed struct{ key, item Value }
	pairs := make([]keyed, len(items))
	for i, item := range items {
		k, err := key(item)
		if err != nil {
			return nil, err
		}
		pairs[i] = keyed{k, item}
	}
	var failure error
	slices.SortStableFunc(pairs, func(a, b keyed) (order int) {
		if reverse {
			a, b = b, a
		}
		if failure == nil {
			order, failure = Compare(a.key, b.key)
		}
		return order
	})
	sorted := make([]Value, len(items))
	for i, pair := range pairs {
		sorted[i] = pair.item
	}
	return sorted, failure
}
