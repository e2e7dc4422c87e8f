package resource

import (
	"bytes"
	"encoding/json"
	"iter"

	"github.com/weftsql/weft/internal/jinja/value"
)

// Data is a mapping from YAML or from a template, in the order written. The zero value is empty, and read-only.
type Data struct{ dict *value.Dict }

// NewData makes a mapping of keys and plain Go values, which alternate.
func NewData(pairs ...any) Data {
	d := Data{&value.Dict{}}
	for i := 0; i < len(pairs); i += 2 {
		d.Set(pairs[i].(string), pairs[i+1])
	}
	return d
}

// AsData is empty for a value that is no mapping.
func AsData(v value.Value) Data {
	dict, _ := v.(*value.Dict)
	return Data{dict}
}

// IsZero reports whether there is no mapping at all.
func (d Data) IsZero() bool { return d.dict == nil }

// Set stores a template's value, plain Go data or other Data.
func (d Data) Set(key string, v any) {
	if inner, ok := v.(Data); ok {
		v = inner.Dict()
	}
	d.dict.Set(key, value.From(v))
}

// Dict gives the mapping as templates see it.
func (d Data) Dict() *value.Dict {
	if d.dict == nil {
		return &value.Dict{}
	}
	return d.dict
}

// Clone makes a shallow copy, which can be written to.
func (d Data) Clone() Data { return Data{d.Dict().Clone()} }

// With is a copy in which the entries of others are laid over those of d.
func (d Data) With(others ...Data) Data {
	merged := d.Clone()
	for _, other := range others {
		for key, v := range other.All() {
			merged.dict.Set(key, v)
		}
	}
	return merged
}

// All yields the entries.
func (d Data) All() iter.Seq2[string, value.Value] {
	return func(yield func(string, value.Value) bool) {
		if d.dict == nil {
			return
		}
		for key, v := range d.dict.All() {
			if !yield(value.Str(key), v) {
				return
			}
		}
	}
}

// Lookup tells a key that is absent from one that is null.
func (d Data) Lookup(key string) (value.Value, bool) {
	if d.dict == nil {
		return nil, false
	}
	return d.dict.Get(key)
}

// Get is nil for a key that is absent.
func (d Data) Get(key string) value.Value {
	v, _ := d.Lookup(key)
	return v
}

// Text is "" for a key that is absent or null.
func (d Data) Text(key string) string {
	if v := d.Get(key); v != nil {
		return value.Str(v)
	}
	return ""
}

// Flag reads a boolean.
func (d Data) Flag(key string, fallback bool) bool {
	if v := d.Get(key); v != nil {
		return value.Truth(v) && v != "false" && v != "False"
	}
	return fallback
}

// Map reads a mapping.
func (d Data) Map(key string) Data { return AsData(d.Get(key)) }

// List reads a list, and takes any other value for a list of one.
func (d Data) List(key string) []value.Value { return Items(d.Get(key)) }

// Texts reads one text or a list of them.
func (d Data) Texts(key string) (texts []string) {
	for _, item := range d.List(key) {
		texts = append(texts, value.Str(item))
	}
	return texts
}

// Maps reads a list of mappings.
func (d Data) Maps(key string) (maps []Data) {
	for _, item := range d.List(key) {
		maps = append(maps, AsData(item))
	}
	return maps
}

// Items takes a value that is no list for a list of one.
func Items(v value.Value) []value.Value {
	switch v := v.(type) {
	case nil, value.Undefined:
		return nil
	case *value.List:
		return v.Values
	case value.Tuple:
		return v
	}
	return []value.Value{v}
}

// Map copies a value, with each one in it that is no collection changed. The key is the nearest one above it.
func Map(v value.Value, key string, skip func(key string) bool, change func(value.Value) value.Value) value.Value {
	if skip != nil && skip(key) {
		return v
	}
	switch v := v.(type) {
	case *value.Dict:
		copied := &value.Dict{}
		for key, item := range (Data{v}).All() {
			copied.Set(key, Map(item, key, skip, change))
		}
		return copied
	case *value.List, value.Tuple:
		copied := value.NewList()
		for _, item := range Items(v) {
			copied.Values = append(copied.Values, Map(item, key, skip, change))
		}
		return copied
	}
	return change(v)
}

// Plain copies a value so that JSON can hold it, and so that a template cannot change the original.
func Plain(v value.Value) value.Value {
	return Map(v, "", nil, func(v value.Value) value.Value {
		switch v.(type) {
		case nil, bool, int, float64, string:
			return v
		case value.Undefined:
			return nil
		}
		return value.Str(v)
	})
}

// MarshalJSON keeps the order of the keys.
func (d Data) MarshalJSON() ([]byte, error) {
	text, err := value.JSON{}.Encode(d.Dict())
	return []byte(text), err
}

// UnmarshalJSON keeps the order of the keys.
func (d *Data) UnmarshalJSON(data []byte) error {
	v, err := ParseJSON(data)
	*d = AsData(v)
	return err
}

// ParseJSON reads JSON as a template's value.
func ParseJSON(data []byte) (value.Value, error) {
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil { // which also limits the nesting
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return nextValue(decoder), nil
}

// nextValue reads from JSON that is known to be valid.
func nextValue(decoder *json.Decoder) value.Value {
	token, _ := decoder.Token()
	var v value.Value
	switch token {
	case json.Delim('{'):
		dict := &value.Dict{}
		for decoder.More() {
			dict.Set(value.Str(nextValue(decoder)), nextValue(decoder))
		}
		v = dict
	case json.Delim('['):
		list := value.NewList()
		for decoder.More() {
			list.Values = append(list.Values, nextValue(decoder))
		}
		v = list
	default:
		return Scalar(token)
	}
	_, _ = decoder.Token() // the closing bracket
	return v
}

// Scalar converts a scalar of JSON.
func Scalar(v any) value.Value {
	number, ok := v.(json.Number)
	if !ok {
		return v
	}
	if whole, err := number.Int64(); err == nil {
		return int(whole)
	}
	if fraction, err := number.Float64(); err == nil && bytes.ContainsAny([]byte(number), ".eE") {
		return fraction
	}
	return number.String()
}
