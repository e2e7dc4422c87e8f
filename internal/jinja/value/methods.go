package value

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

var numberMethods = Methods[Value]{
	"is_integer": Nullary(func(v Value) bool {
		f, _ := AsFloat(v)
		return f == math.Trunc(f)
	}),
	"bit_length": func(v Value, args Args) (Value, error) {
		n, ok := v.(int)
		if !ok {
			return nil, errors.New("a float has no bit length")
		}
		return bits.Len(uint(max(n, -n))), args.Unpack("")
	},
}

// withValue makes a method of a function of one argument.
func withValue[T any](f func(T, Value) (Value, error)) func(T, Args) (Value, error) {
	return func(receiver T, args Args) (Value, error) {
		var v Value
		if err := args.Unpack("value", &v); err != nil {
			return nil, err
		}
		return f(receiver, v)
	}
}

func errAbsent(v, container Value) error {
	return fmt.Errorf("%.100s is not in the %s", Repr(v), TypeName(container))
}

var sequenceMethods = Methods[Iterable]{
	"count": withValue(func(s Iterable, v Value) (Value, error) {
		count := 0
		for _, item := range s.Items() {
			if Equal(item, v) {
				count++
			}
		}
		return count, nil
	}),
	"index": func(s Iterable, args Args) (Value, error) {
		var v Value
		items := s.Items()
		n := len(items)
		start, stop := 0, n
		if err := args.Unpack("value start? stop?", &v, &start, &stop); err != nil {
			return nil, err
		}
		start = clamp(start, n, 0, n)
		if i := indexOf(items[start:clamp(stop, n, start, n)], v); i >= 0 {
			return start + i, nil
		}
		return nil, errAbsent(v, s)
	},
}

var listMethods = Methods[*List]{
	"append": withValue(func(l *List, v Value) (Value, error) { return nil, l.insert(len(l.Values), v) }),
	"extend": withValue(func(l *List, v Value) (Value, error) {
		items, err := Iterate(v)
		if err != nil {
			return nil, err
		}
		return nil, l.insert(len(l.Values), items...)
	}),
	"insert": func(l *List, args Args) (Value, error) {
		var index int
		var v Value
		if err := args.Unpack("index value", &index, &v); err != nil {
			return nil, err
		}
		return nil, l.insert(clamp(index, len(l.Values), 0, len(l.Values)), v)
	},
	"remove": withValue(func(l *List, v Value) (Value, error) {
		i := indexOf(l.Values, v)
		if i < 0 {
			return nil, errAbsent(v, l)
		}
		l.Values = slices.Delete(l.Values, i, i+1)
		return nil, nil
	}),
	"pop":     (*List).pop,
	"sort":    (*List).sort,
	"copy":    Nullary(func(l *List) *List { return NewList(slices.Clone(l.Values)...) }),
	"clear":   Nullary(func(l *List) Value { l.Values = nil; return nil }),
	"reverse": Nullary(func(l *List) Value { slices.Reverse(l.Values); return nil }),
}

func (l *List) insert(index int, values ...Value) error {
	if len(l.Values)+len(values) > MaxItems {
		return ErrTooMany
	}
	l.Values = slices.Insert(l.Values, index, values...)
	return nil
}

func (l *List) pop(args Args) (Value, error) {
	index, n := -1, len(l.Values)
	if err := args.Unpack("index?", &index); err != nil {
		return nil, err
	}
	item, found := at(l.Values, index)
	if !found {
		return nil, fmt.Errorf("index %d is out of range in a list of %d", index, n)
	}
	index = clamp(index, n, 0, n)
	l.Values = slices.Delete(l.Values, index, index+1)
	return item, nil
}

func (l *List) sort(args Args) (Value, error) {
	var key Value
	var reverse bool
	if err := args.Unpack("key? reverse?", &key, &reverse); err != nil {
		return nil, err
	}
	sorted, err := Sorted(l.Values, func(item Value) (Value, error) {
		if key == nil {
			return item, nil
		}
		return Call(key, Positional(item))
	}, reverse)
	if err == nil {
		l.Values = sorted
	}
	return nil, err
}

var mappingMethods = Methods[Mapping]{
	"keys":   view("dict_keys", (*Dict).Keys),
	"values": view("dict_values", func(d *Dict) []Value { return slices.Clone(d.values) }),
	"items":  view("dict_items", (*Dict).Pairs),
	"get": withKey(func(m Mapping, key, fallback Value) (Value, error) {
		if v, found := m.Get(key); found {
			return v, nil
		}
		return fallback, nil
	}),
}

func view(name string, items func(*Dict) []Value) func(Mapping, Args) (Value, error) {
	return Nullary(func(m Mapping) *View {
		dict, _ := AsDict(m)
		return &View{Type: name, Values: items(dict)}
	})
}

var dictMethods = Methods[*Dict]{
	"copy":   Nullary((*Dict).Clone),
	"clear":  Nullary(func(d *Dict) Value { *d = Dict{}; return nil }),
	"update": func(d *Dict, args Args) (Value, error) { return nil, d.Update(args) },
	"setdefault": withKey(func(d *Dict, key, fallback Value) (Value, error) {
		if v, found := d.Get(key); found {
			return v, nil
		}
		return fallback, d.Put(key, fallback)
	}),
	"pop": func(d *Dict, args Args) (Value, error) {
		var key, fallback Value
		if err := args.Unpack("key default?", &key, &fallback); err != nil {
			return nil, err
		}
		if v, found := d.Delete(key); found {
			return v, nil
		}
		if len(args.Positional)+len(args.Keywords) < 2 {
			return nil, errAbsent(key, d)
		}
		return fallback, nil
	},
	"popitem": func(d *Dict, args Args) (Value, error) {
		key, found := at(d.keys, -1)
		if !found {
			return nil, errors.New("the dict is empty")
		}
		v, _ := d.Delete(key)
		return Tuple{key, v}, args.Unpack("")
	},
	"fromkeys": func(_ *Dict, args Args) (Value, error) {
		var keys []Value
		var v Value
		dict, err := &Dict{}, args.Unpack("keys value?", &keys, &v)
		for i := 0; i < len(keys) && err == nil; i++ {
			err = dict.Put(keys[i], v)
		}
		return dict, err
	},
}

func withKey[T any](f func(receiver T, key, fallback Value) (Value, error)) func(T, Args) (Value, error) {
	return func(receiver T, args Args) (Value, error) {
		var key, fallback Value
		if err := args.Unpack("key default?", &key, &fallback); err != nil {
			return nil, err
		}
		return f(receiver, key, fallback)
	}
}

var setMethods = Methods[*Set]{
	"add": withValue(func(s *Set, v Value) (Value, error) { return nil, s.Add(v) }),
	"discard": withValue(func(s *Set, v Value) (Value, error) {
		s.members.Delete(v)
		return nil, nil
	}),
	"remove": withValue(func(s *Set, v Value) (Value, error) {
		if _, found := s.members.Delete(v); !found {
			return nil, errAbsent(v, s)
		}
		return nil, nil
	}),
	"copy":         Nullary(func(s *Set) *Set { return &Set{*s.members.Clone()} }),
	"clear":        Nullary(func(s *Set) Value { *s = Set{}; return nil }),
	"update":       withSet(func(s, other *Set) (Value, error) { return nil, s.Add(other.Items()...) }),
	"union":        withSet(func(s, other *Set) (Value, error) { return union(s, other) }),
	"intersection": withSet(func(s, other *Set) (Value, error) { return s.filter(other, true), nil }),
	"difference":   withSet(func(s, other *Set) (Value, error) { return s.filter(other, false), nil }),
	"issubset":     withSet(func(s, other *Set) (Value, error) { return s.within(other), nil }),
	"issuperset":   withSet(func(s, other *Set) (Value, error) { return other.within(s), nil }),
	"isdisjoint":   withSet(func(s, other *Set) (Value, error) { return !Truth(s.filter(other, true)), nil }),
	"symmetric_difference": withSet(func(s, other *Set) (Value, error) {
		return union(s.filter(other, false), other.filter(s, false))
	}),
}

func union(a, b *Set) (*Set, error) { return NewSet(slices.Concat(a.Items(), b.Items())) }

func withSet(f func(s, other *Set) (Value, error)) func(*Set, Args) (Value, error) {
	return withValue(func(s *Set, v Value) (Value, error) {
		items, err := Iterate(v)
		if err != nil {
			return nil, err
		}
		other, err := NewSet(items)
		if err != nil {
			return nil, err
		}
		return f(s, other)
	})
}
