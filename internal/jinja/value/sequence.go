package value

import "slices"

// List is Python's list. Every holder of the pointer sees its changes.
type List struct {
	Values []Value
}

// NewList makes a list that owns the slice.
func NewList(values ...Value) *List { return &List{Values: values} }

// Strings makes a list of strings.
func Strings(texts []string) *List {
	values := make([]Value, len(texts))
	for i, text := range texts {
		values[i] = text
	}
	return &List{Values: values}
}

// Items gives the values.
func (l *List) Items() []Value { return l.Values }

// Tuple is Python's tuple.
type Tuple []Value

// Items gives the values.
func (t Tuple) Items() []Value { return t }

// NamedTuple is a tuple whose items are also attributes.
type NamedTuple struct {
	Tuple
	Names []string
}

// Attr gives the item of that name.
func (t *NamedTuple) Attr(name string) (Value, bool) {
	if i := slices.Index(t.Names, name); i >= 0 {
		return t.Tuple[i], true
	}
	return nil, false
}

// TypeName is "tuple".
func (*NamedTuple) TypeName() string { return "tuple" }

// unnamed lets a NamedTuple be printed and compared as the tuple that it is.
func unnamed(v Value) Value {
	if named, ok := v.(*NamedTuple); ok {
		return named.Tuple
	}
	return v
}

// View is a read-only sequence with a printed form of its own, such as a range or the keys of a dict.
type View struct {
	Type   string
	Values []Value
	Text   string // the printed form; Type([values]) when empty
}

// Items gives the values.
func (v *View) Items() []Value { return v.Values }

// TypeName gives Type.
func (v *View) TypeName() string { return v.Type }

// Iterator is what Python's generators look like from a template: it is always true, has no length,
// and gives each item once.
type Iterator struct {
	rest []Value
}

// NewIterator makes an iterator over values.
func NewIterator(values []Value) *Iterator { return &Iterator{rest: values} }

// Items takes all the remaining items.
func (it *Iterator) Items() []Value {
	items := it.rest
	it.rest = nil
	return items
}

// Remaining counts the items that are left.
func (it *Iterator) Remaining() int { return len(it.rest) }

// Next takes one item.
func (it *Iterator) Next() (Value, bool) {
	if len(it.rest) == 0 {
		return nil, false
	}
	item := it.rest[0]
	it.rest = it.rest[1:]
	return item, true
}

// TypeName is "generator".
func (*Iterator) TypeName() string { return "generator" }
