package value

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
