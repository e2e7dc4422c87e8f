// Package value gives templates Python's values: their types, operators, methods and printed forms.
package value

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"
)

// Value is nil (None), bool, int, float64, string, *List, Tuple, *Dict, *Set, Undefined or a host value.
//
// A host value is any other Go value. It gains abilities by implementing Object, Callable, Iterable, Indexer,
// Mapping, Operand, Ordered or fmt.Stringer, and may refine how it is seen with the methods TypeName() string,
// Repr() string and Truth() bool. Plain Go data, such as []string or map[string]any, must go through From.
type Value = any

// Limits on one value.
const (
	MaxText  = 64 << 20 // bytes in a string
	MaxItems = 1 << 20  // items in a collection
	MaxDepth = 500      // collections within collections, when they are printed, compared or converted
)

// The errors for passing a limit.
var (
	ErrTooLong  = fmt.Errorf("text is longer than the limit of %d MiB", MaxText>>20)
	ErrTooMany  = fmt.Errorf("a collection is larger than the limit of %d items", MaxItems)
	ErrTooDeep  = fmt.Errorf("a value contains itself or is nested deeper than the limit of %d", MaxDepth)
	ErrOverflow = errors.New("the number does not fit in 64 bits")
)

// Object has attributes: x.name.
type Object interface {
	Attr(name string) (Value, bool)
}

// Callable can be called: x(1, key=2).
type Callable interface {
	Call(args Args) (Value, error)
}

// Iterable has items to loop over, count and index by position. The caller does not modify the slice.
type Iterable interface {
	Items() []Value
}

// Indexer has items by key: x[key].
type Indexer interface {
	Get(key Value) (Value, bool)
}

// Mapping is an Indexer that passes for a read-only dict, as dbt's relations must: it `is mapping`, loops over
// its keys, and has the methods get, keys, values and items.
type Mapping interface {
	Indexer
	Keys() []Value
}

// Operand takes part in arithmetic. It is the right-hand side when reflected is true, and answers
// errors.ErrUnsupported to what it does not know.
type Operand interface {
	Binary(op string, other Value, reflected bool) (Value, error)
}

// Ordered compares by content: below zero when it is less than other. Without it, a host value equals only itself.
type Ordered interface {
	Compare(other Value) (order int, comparable bool)
}

// Func is a Go function that templates can call.
type Func func(args Args) (Value, error)

// Call calls f.
func (f Func) Call(args Args) (Value, error) { return f(args) }

// Attrs is an Object with fixed attributes, such as a module or a package of macros.
type Attrs map[string]Value

// Attr looks name up.
func (a Attrs) Attr(name string) (Value, bool) {
	v, ok := a[name]
	return v, ok
}

// Undefined stands for what is missing. It prints as nothing, is false and is empty; any other use is an error.
type Undefined struct {
	Name  string // what was asked for
	Owner string // the type of the value that lacks it, or "" for a variable
}

// Error says what is missing.
func (u Undefined) Error() string {
	switch {
	case u.Owner != "":
		return fmt.Sprintf("%s has no attribute or item '%s'", u.Owner, u.Name)
	case u.Name != "":
		return fmt.Sprintf("'%s' is undefined", u.Name)
	}
	return "the value is undefined"
}

// IsUndefined reports whether v is Undefined.
func IsUndefined(v Value) bool {
	_, is := v.(Undefined)
	return is
}

// Defined returns the first of the values that is Undefined, as an error.
func Defined(values ...Value) error {
	for _, v := range values {
		if u, is := v.(Undefined); is {
			return u
		}
	}
	return nil
}

// TypeName is Python's name for the type of v.
func TypeName(v Value) string {
	switch v := v.(type) {
	case nil:
		return "None"
	case bool:
		return "bool"
	case int:
		return "int"
	case float64:
		return "float"
	case string:
		return "str"
	case interface{ TypeName() string }:
		return v.TypeName()
	case *List, Tuple, *Dict, *Set, Undefined:
		_, name, _ := strings.Cut(reflect.TypeOf(v).String(), ".")
		return strings.ToLower(name)
	case Callable:
		return "function"
	}
	return "object"
}

// Truth is Python's bool(v).
func Truth(v Value) bool {
	switch v := v.(type) {
	case nil:
		return false
	case bool:
		return v
	case int:
		return v != 0
	case float64:
		return v != 0
	case string:
		return v != ""
	case interface{ Truth() bool }:
		return v.Truth()
	}
	n, sized := Len(v)
	return !sized || n > 0
}

// Len is Python's len(v), if v has a length.
func Len(v Value) (int, bool) {
	switch v := v.(type) {
	case string:
		return utf8.RuneCountInString(v), true
	case Undefined:
		return 0, true
	case *Iterator:
		return 0, false
	case Iterable:
		return len(v.Items()), true
	case Mapping:
		return len(v.Keys()), true
	}
	return 0, false
}

// Iterate gives what a loop over v would see. The caller must not modify the slice.
func Iterate(v Value) ([]Value, error) {
	switch v := v.(type) {
	case Iterable:
		return v.Items(), nil
	case Mapping:
		return v.Keys(), nil
	case Undefined:
		return nil, nil
	case string:
		if len(v) > MaxItems {
			return nil, ErrTooMany
		}
		return Strings(strings.Split(v, "")).Values, nil
	}
	return nil, fmt.Errorf("%s is not iterable", TypeName(v))
}

// AsInt gives the value of an int or a bool.
func AsInt(v Value) (int, bool) {
	switch v := v.(type) {
	case int:
		return v, true
	case bool:
		if v {
			return 1, true
		}
		return 0, true
	}
	return 0, false
}

// AsFloat gives the value of any number.
func AsFloat(v Value) (float64, bool) {
	if f, ok := v.(float64); ok {
		return f, true
	}
	n, ok := AsInt(v)
	return float64(n), ok
}
