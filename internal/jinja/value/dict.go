package value

import (
	"fmt"
	"iter"
	"maps"
	"slices"
)

// Dict is Python's dict: it keeps its keys in the order of insertion. The zero value is an empty dict.
type Dict struct {
	keys, values []Value
	index        map[any]int // the place of each plain key; small dicts do without
}

// indexFrom is the size from which a map beats a linear search.
const indexFrom = 9

// plainKey gives the Go map key shared by the values equal to key. Host values and large tuples have none.
func plainKey(key Value) (any, bool) {
	switch k := unnamed(key).(type) {
	case Tuple:
		return tupleKey(k)
	case nil, string, int:
		return key, true
	case bool:
		return AsInt(k)
	case float64:
		if whole, err := Truncate(k); err == nil && float64(whole) == k {
			return whole, true
		}
		return key, true
	}
	return nil, false
}

// tupleKey covers the tuples that are common as keys: a few scalars.
func tupleKey(tuple Tuple) (any, bool) {
	var key struct {
		size  int
		parts [8]any
	}
	if key.size = len(tuple); key.size > len(key.parts) {
		return nil, false
	}
	for i, item := range tuple {
		_, nested := unnamed(item).(Tuple)
		if nested {
			return nil, false
		}
		var plain bool
		if key.parts[i], plain = plainKey(item); !plain {
			return nil, false
		}
	}
	return key, true
}

func (d *Dict) find(key Value) int {
	if d.index == nil {
		return indexOf(d.keys, key)
	}
	plain, ok := plainKey(key)
	if !ok {
		return indexOf(d.keys, key)
	}
	if i, found := d.index[plain]; found {
		return i
	}
	return -1
}

// Len counts the keys.
func (d *Dict) Len() int { return len(d.keys) }

// Keys gives the keys. The caller must not modify the slice.
func (d *Dict) Keys() []Value { return d.keys }

// Items gives the keys, which is what a loop sees.
func (d *Dict) Items() []Value { return d.keys }

// AsDict gives a dict as it is, and a copy of any other Mapping.
func AsDict(v Value) (*Dict, bool) {
	switch v := v.(type) {
	case *Dict:
		return v, true
	case Mapping:
		dict := &Dict{}
		for _, key := range v.Keys() {
			item, _ := v.Get(key)
			dict.put(key, item)
		}
		return dict, true
	}
	return nil, false
}

// All yields the keys with their values.
func (d *Dict) All() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for i := 0; i < len(d.keys); i++ {
			if !yield(d.keys[i], d.values[i]) {
				return
			}
		}
	}
}

// Pairs gives a new slice of (key, value) tuples.
func (d *Dict) Pairs() []Value {
	pairs := make([]Value, len(d.keys))
	for i, key := range d.keys {
		pairs[i] = Tuple{key, d.values[i]}
	}
	return pairs
}

// Get returns the value under key.
func (d *Dict) Get(key Value) (Value, bool) {
	if i := d.find(key); i >= 0 {
		return d.values[i], true
	}
	return nil, false
}

// Set stores v under a string.
func (d *Dict) Set(key string, v Value) { d.put(key, v) }

// Put stores v under any key that Python could hash.
func (d *Dict) Put(key, v Value) error {
	switch key.(type) {
	case *List, *Dict, *Set:
		return fmt.Errorf("a %s cannot be a key or a member of a set", TypeName(key))
	}
	if len(d.keys) >= MaxItems {
		return ErrTooMany
	}
	d.put(key, v)
	return nil
}

func (d *Dict) put(key, v Value) {
	if i := d.find(key); i >= 0 {
		d.values[i] = v
		return
	}
	d.keys, d.values = append(d.keys, key), append(d.values, v)
	if d.index != nil {
		d.reindex(len(d.keys) - 1)
	} else if len(d.keys) >= indexFrom {
		d.index = map[any]int{}
		d.reindex(0)
	}
}

func (d *Dict) reindex(from int) {
	for i := from; i < len(d.keys); i++ {
		if plain, ok := plainKey(d.keys[i]); ok {
			d.index[plain] = i
		}
	}
}

// Delete removes key and returns the value that it had.
func (d *Dict) Delete(key Value) (Value, bool) {
	i := d.find(key)
	if i < 0 {
		return nil, false
	}
	v := d.values[i]
	// A loop may hold the old keys, so they are left as they are.
	d.keys, d.values = slices.Concat(d.keys[:i], d.keys[i+1:]), slices.Delete(d.values, i, i+1)
	if d.index != nil {
		if plain, ok := plainKey(key); ok {
			delete(d.index, plain)
		}
		d.reindex(i)
	}
	return v, true
}

// Clone makes a shallow copy.
func (d *Dict) Clone() *Dict {
	return &Dict{keys: slices.Clone(d.keys), values: slices.Clone(d.values), index: maps.Clone(d.index)}
}

// Update is Python's dict.update: it takes a dict or an iterable of pairs, and keywords.
func (d *Dict) Update(args Args) error {
	var source Value = Tuple{}
	if err := Positional(args.Positional...).Unpack("other?", &source); err != nil {
		return err
	}
	if other, ok := AsDict(source); ok {
		source = Tuple(other.Pairs())
	}
	pairs, err := Iterate(source)
	if err != nil {
		return err
	}
	for _, item := range pairs {
		pair, err := Iterate(item)
		if err != nil || len(pair) != 2 {
			return fmt.Errorf("expected pairs of a key and a value, got %s", TypeName(item))
		}
		if err := d.Put(pair[0], pair[1]); err != nil {
			return err
		}
	}
	for _, keyword := range args.Keywords {
		d.Set(keyword.Name, keyword.Value)
	}
	return nil
}

// Set is Python's set, except that its order is that of insertion, so that output is repeatable.
type Set struct {
	members Dict
}

// NewSet makes a set of the values.
func NewSet(values []Value) (*Set, error) {
	s := &Set{}
	return s, s.Add(values...)
}

// Add adds the values that are new.
func (s *Set) Add(values ...Value) error {
	for _, v := range values {
		if err := s.members.Put(v, nil); err != nil {
			return err
		}
	}
	return nil
}

// Has reports whether v is a member.
func (s *Set) Has(v Value) bool { return s.members.find(v) >= 0 }

// Items gives the members.
func (s *Set) Items() []Value { return s.members.keys }

// filter gives the members that are in other, or those that are not.
func (s *Set) filter(other *Set, inOther bool) *Set {
	kept := &Set{}
	for _, member := range s.Items() {
		if other.Has(member) == inOther {
			kept.members.put(member, nil)
		}
	}
	return kept
}

func (s *Set) within(other *Set) bool {
	return !slices.ContainsFunc(s.Items(), func(member Value) bool { return !other.Has(member) })
}
