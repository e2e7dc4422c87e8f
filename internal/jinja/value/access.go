package value

import (
	"cmp"
	"errors"
	"fmt"
)

// Attr is Jinja's v.name: an attribute or a method, or else an item, or else Undefined.
func Attr(v Value, name string) (Value, error) {
	if found, ok := OwnAttr(v, name); ok {
		return found, nil
	}
	if indexer, ok := v.(Indexer); ok {
		if found, ok := indexer.Get(name); ok {
			return found, nil
		}
	}
	return Undefined{Name: name, Owner: TypeName(v)}, Defined(v)
}

// Item is Jinja's v[key]: an item, or else an attribute or a method, or else Undefined.
func Item(v, key Value) (Value, error) {
	if found, ok := ownItem(v, key); ok {
		return found, nil
	}
	if name, ok := key.(string); ok {
		if found, ok := OwnAttr(v, name); ok {
			return found, nil
		}
	}
	return Undefined{Name: Str(key), Owner: TypeName(v)}, Defined(v)
}

// OwnAttr is Python's getattr: it does not fall back on items.
func OwnAttr(v Value, name string) (Value, bool) {
	found, ok := attrOfType(v, name)
	if mapping, is := v.(Mapping); is && !ok {
		return mappingMethods.Bind(mapping, name)
	}
	return found, ok
}

func attrOfType(v Value, name string) (Value, bool) {
	switch v := v.(type) {
	case Object:
		return v.Attr(name)
	case string:
		if name == "format" { // apart from the rest, because its fields read attributes in turn
			return Func(func(args Args) (Value, error) { return format(v, args) }), true
		}
		return stringMethods.Bind(v, name)
	case *List:
		if method, ok := listMethods.Bind(v, name); ok {
			return method, true
		}
		return sequenceMethods.Bind(v, name)
	case Tuple:
		return sequenceMethods.Bind(v, name)
	case *Dict:
		return dictMethods.Bind(v, name)
	case *Set:
		return setMethods.Bind(v, name)
	case int, float64:
		return numberMethods.Bind(v, name)
	}
	return nil, false
}

// Methods are the methods of one type, by name.
type Methods[T any] map[string]func(receiver T, args Args) (Value, error)

// Bind gives the method of a receiver as a function. It suits the Attr method of an Object.
func (m Methods[T]) Bind(receiver T, name string) (Value, bool) {
	method, ok := m[name]
	if !ok {
		return nil, false
	}
	return Func(func(args Args) (Value, error) { return method(receiver, args) }), true
}

// Nullary makes a method of a function that takes no arguments and cannot fail.
func Nullary[T, R any](f func(T) R) func(T, Args) (Value, error) {
	return func(receiver T, args Args) (Value, error) {
		if err := args.Unpack(""); err != nil {
			return nil, err
		}
		return f(receiver), nil
	}
}

func ownItem(v, key Value) (Value, bool) {
	if indexer, ok := v.(Indexer); ok {
		if found, ok := indexer.Get(key); ok {
			return found, true
		}
	}
	i, ok := AsInt(key)
	if !ok {
		return nil, false
	}
	if s, ok := v.(string); ok {
		character, found := at([]rune(s), i)
		return string(character), found
	}
	if items, ok := positional(v); ok {
		return at(items, i)
	}
	return nil, false
}

// positional gives the items of a value that can be indexed by position.
func positional(v Value) ([]Value, bool) {
	switch v := v.(type) {
	case *Dict, *Set, *Iterator:
	case *View:
		return v.Values, v.Type == "range"
	case Iterable:
		return v.Items(), true
	}
	return nil, false
}

func at[T any](items []T, i int) (item T, found bool) {
	if i < 0 {
		i += len(items)
	}
	if i < 0 || i >= len(items) {
		return item, false
	}
	return items[i], true
}

// Slice is Python's v[start:stop:step], with nil for what is left out.
func Slice(v, start, stop, step Value) (Value, error) {
	if s, ok := v.(string); ok {
		runes, err := slice([]rune(s), start, stop, step)
		return string(runes), err
	}
	items, ok := positional(v)
	if !ok {
		return nil, cmp.Or(Defined(v), fmt.Errorf("%s cannot be sliced", TypeName(v)))
	}
	items, err := slice(items, start, stop, step)
	return like(v, items), err
}

func slice[T any](items []T, start, stop, step Value) ([]T, error) {
	n, stride := len(items), 1
	if err := Positional(step).Unpack("step?", &stride); err != nil {
		return nil, err
	}
	if stride == 0 {
		return nil, errors.New("the step of a slice cannot be zero")
	}
	stride = min(max(stride, -n-1), n+1)
	from, to, low, high := 0, n, 0, n
	if stride < 0 {
		from, to, low, high = n, -n-1, -1, n-1
	}
	if err := Positional(start, stop).Unpack("start? stop?", &from, &to); err != nil {
		return nil, err
	}
	var picked []T
	for i, end := clamp(from, n, low, high), clamp(to, n, low, high); (end-i)*stride > 0; i += stride {
		picked = append(picked, items[i])
	}
	return picked, nil
}

// clamp counts a negative position from the end of n items, and brings it between low and high.
func clamp(position, n, low, high int) int {
	if position < 0 {
		position += n
	}
	return min(max(position, low), high)
}
