package config

import (
	"iter"
	"reflect"
	"strings"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/jinja/value"
)

const maxDataBytes = 16 << 20

// Value is a value in one of the project's other YAML files, with the key that it stands under. The zero Value is
// absent. As the type of a field, it puts off decoding.
type Value struct{ source entry }

// ReadYAML reads a file of the project as the settings are read, but its Jinja also has var() for the variables.
// A relative path is in the project's folder.
func (c *Config) ReadYAML(path string, variables map[string]any) (Value, error) {
	text, err := readText(c.Abs(path), maxDataBytes)
	if err != nil {
		return Value{}, err
	}
	functions := c.env.functions()
	functions["var"] = value.Func(func(args value.Args) (value.Value, error) {
		var name string
		var fallback value.Value
		err := args.Unpack("name default?", &name, &fallback)
		if data, set := variables[strings.ToLower(name)]; set {
			return value.From(data), err
		}
		return fallback, err
	})
	if text, err = renderTemplate(diag.File{Path: path, Text: text}, functions); err != nil {
		return Value{}, err
	}
	return ParseYAML(diag.File{Path: path, Text: text})
}

// ParseYAML reads a text without Jinja.
func ParseYAML(file diag.File) (Value, error) {
	n, err := parseYAML(file, nil)
	if err != nil {
		return Value{}, err
	}
	return Value{entry{"the file", n.place, n}}, nil
}

func (v *Value) decode(_ *decoder, e entry) { v.source = e }

// Decode fills a pointer as [Connection.Decode] does, and reports all faults.
func (v Value) Decode(into any) error {
	var d decoder
	if !v.IsNull() {
		d.decode(v.source, reflect.ValueOf(into).Elem())
	}
	return diag.Join(d.errs...)
}

func (v Value) is(s shape) bool { return v.source.value != nil && v.source.value.shape == s }

// IsNull reports whether the value is null or absent.
func (v Value) IsNull() bool { return v.source.value == nil || v.is(null) }

// IsList reports whether the value is a list.
func (v Value) IsList() bool { return v.is(list) }

// IsMapping reports whether the value is a mapping.
func (v Value) IsMapping() bool { return v.is(mapping) }

// IsBare reports whether the value is a scalar without quotes, which may be a number, a boolean or a date.
func (v Value) IsBare() bool { return v.is(scalar) && v.source.value.bare }

// Key is the key that the value stands under.
func (v Value) Key() string { return v.source.key }

// Text is a scalar as written, and "" for any other value.
func (v Value) Text() string {
	if !v.is(scalar) {
		return ""
	}
	return v.source.value.text
}

// Plain gives the value in the form that Variables have.
func (v Value) Plain() any {
	if v.IsNull() {
		return nil
	}
	return v.source.value.plain()
}

// Children yields the items of a list or the values of a mapping, in the order written.
func (v Value) Children() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.IsNull() {
			return
		}
		for _, item := range v.source.value.items {
			if !yield(Value{entry{"each item of " + v.source.key, item.place, item}}) {
				return
			}
		}
		for _, e := range v.source.value.entries {
			if !yield(Value{e}) {
				return
			}
		}
	}
}

// Errorf reports a fault at the value if it is a scalar, and otherwise at its key.
func (v Value) Errorf(format string, args ...any) *diag.Error {
	if v.is(scalar) {
		return v.source.value.place.errorf(format, args...)
	}
	return v.KeyErrorf(format, args...)
}

// KeyErrorf reports a fault at the value's key.
func (v Value) KeyErrorf(format string, args ...any) *diag.Error {
	return v.source.place.errorf(format, args...)
}

// Place gives the file and the line of the value's key.
func (v Value) Place() (path string, line int) { return v.source.place.file.Path, v.source.place.line }
