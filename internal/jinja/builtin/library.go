// Package builtin holds Jinja's filters, tests and global functions.
package builtin

import (
	"fmt"
	"maps"
	"slices"

	"github.com/weftsql/weft/internal/jinja/value"
)

// Library applies filters and tests by name.
type Library struct {
	// Filters come before the built-in ones. They get the filtered value as their first argument.
	Filters map[string]value.Func
}

// UnknownError reports a filter or a test that does not exist.
type UnknownError struct {
	Kind, Name string
	Known      []string
}

// Error names what is unknown.
func (e *UnknownError) Error() string { return fmt.Sprintf("unknown %s '%s'", e.Kind, e.Name) }

type filter func(v value.Value, args value.Args) (value.Value, error)

// Filter is v | name(args).
func (l Library) Filter(name string, v value.Value, args value.Args) (value.Value, error) {
	if custom, ok := l.Filters[name]; ok {
		args.Positional = slices.Concat([]value.Value{v}, args.Positional)
		return custom(args)
	}
	if apply, ok := filters[name]; ok {
		return apply(v, args)
	}
	known := slices.AppendSeq(slices.Collect(maps.Keys(filters)), maps.Keys(l.Filters))
	return nil, &UnknownError{"filter", name, known}
}

var filters = map[string]filter{}
