// Package builtin holds Jinja's filters, tests and global functions.
package builtin

import (
	"cmp"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/jinja/value"
)

// Library applies filters and tests by name.
type Library struct {
	// Filters come before the built-in ones. They get the filtered value as their first argument.
	Filters map[string]value.Func
	// Meter is shown what each filter reads and makes, and stops it with an error when that is too much.
	Meter interface{ Weigh(v value.Value) error }
}

// UnknownError reports a filter or a test that does not exist.
type UnknownError struct {
	Kind, Name string
	Known      []string
}

// Error names what is unknown.
func (e *UnknownError) Error() string { return fmt.Sprintf("unknown %s '%s'", e.Kind, e.Name) }

type filter = func(v value.Value, args value.Args) (value.Value, error)

// Filter is v | name(args).
func (l Library) Filter(name string, v value.Value, args value.Args) (value.Value, error) {
	result, err := l.filter(name, v, args)
	if err != nil || !isA[string](v) && slices.Contains(glances, name) {
		return result, err
	}
	return result, cmp.Or(l.Meter.Weigh(v), l.Meter.Weigh(result))
}

// glances are the filters that cost the same for a collection of any size.
var glances = []string{"length", "count", "first", "last", "default", "d"}

func (l Library) filter(name string, v value.Value, args value.Args) (value.Value, error) {
	if custom, ok := l.Filters[name]; ok {
		args.Positional = slices.Concat([]value.Value{v}, args.Positional)
		return custom(args)
	}
	if apply, ok := filters[name]; ok {
		return apply(v, args)
	}
	switch name {
	case "map":
		return l.mapItems(v, args)
	case "select", "reject", "selectattr", "rejectattr":
		return l.pick(name, v, args)
	}
	known := slices.AppendSeq(strings.Fields("map select reject selectattr rejectattr"), maps.Keys(filters))
	return nil, &UnknownError{"filter", name, slices.AppendSeq(known, maps.Keys(l.Filters))}
}

// filters holds all but those that apply other filters or tests.
var filters = map[string]filter{
	"default": fallBack,
	"d":       fallBack,
	"attr":    attr,
	"tojson":  toJSON,
	"pprint":  value.Nullary(value.Repr),

	"string":      value.Nullary(value.Str),
	"safe":        value.Nullary(value.Str),
	"lower":       stringMethod("lower"),
	"upper":       stringMethod("upper"),
	"capitalize":  stringMethod("capitalize"),
	"trim":        stringMethod("strip"),
	"title":       text(title),
	"escape":      text(html.EscapeString),
	"e":           text(html.EscapeString),
	"forceescape": text(html.EscapeString),
	"striptags":   text(stripTags),
	"wordcount":   text(countWords),
	"center":      center,
	"replace":     replace,
	"format":      format,
	"indent":      indent,
	"truncate":    truncate,
	"wordwrap":    wordWrap,
	"urlencode":   urlEncode,

	"abs":            abs,
	"int":            toInt,
	"float":          toFloat,
	"round":          round,
	"filesizeformat": fileSize,

	"length":   length,
	"count":    length,
	"first":    first,
	"reverse":  reverse,
	"items":    items,
	"dictsort": dictSort,
	"last":     overItems(last),
	"list":     overItems(toList),
	"join":     overItems(join),
	"sort":     overItems(sort),
	"unique":   overItems(unique),
	"min":      overItems(extreme("<")),
	"max":      overItems(extreme(">")),
	"sum":      overItems(sum),
	"groupby":  overItems(groupBy),
	"batch":    overItems(batch),
	"slice":    overItems(columns),
}

// store checks the type of a filtered value, by putting it in a target of Args.Unpack.
func store(v value.Value, target any) error { return value.Positional(v).Unpack("value", target) }

func fallBack(v value.Value, args value.Args) (value.Value, error) {
	var fallback value.Value = ""
	var whenFalse bool
	err := args.Unpack("default_value? boolean?", &fallback, &whenFalse)
	if value.IsUndefined(v) || whenFalse && !value.Truth(v) {
		return fallback, err
	}
	return v, err
}

func attr(v value.Value, args value.Args) (value.Value, error) {
	var name string
	if err := args.Unpack("name", &name); err != nil {
		return nil, err
	}
	if found, ok := value.OwnAttr(v, name); ok {
		return found, nil
	}
	return value.Undefined{Name: name, Owner: value.TypeName(v)}, value.Defined(v)
}
