package macro

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/weftsql/weft/internal/interval"
	"github.com/weftsql/weft/internal/jinja/value"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/ast"
)

// Moment is what the predefined variables say.
type Moment struct {
	// Symbolic leaves the variables that change from run to run in the tree, as MacroVar nodes. Where a macro must
	// know a value, it takes the one here, and the trace says so.
	Symbolic      bool
	Stage         string
	Range         interval.Range
	ExecutionTime interval.Time
	Environment   string   // "" where there is no @this_env
	Schemas       []string // nil where there is no @schemas or @views
	Views         []string
	This          *ast.Node     // @this_model, a Name; nil where there is none
	Table         relation.Name // what @resolve_template takes apart
}

var (
	timePrefixes = []string{"start", "end", "execution", "latest"}
	timeSuffixes = []string{"dt", "dtntz", "date", "ds", "ts", "tstz", "hour", "epoch", "millis"}
)

func predefinedNames() []string {
	names := []string{"this_model", "runtime_stage", "this_env", "schemas", "views"}
	for _, prefix := range timePrefixes {
		for _, suffix := range timeSuffixes {
			names = append(names, prefix+"_"+suffix)
		}
	}
	return names
}

func isTimeVariable(name string) bool {
	prefix, suffix, _ := strings.Cut(name, "_")
	return slices.Contains(timePrefixes, prefix) && slices.Contains(timeSuffixes, suffix)
}

// varies reports whether a lower-case name is a variable that changes from run to run, and notes a use of time.
func (x *Expander) varies(name string) bool {
	if isTimeVariable(name) {
		x.Trace.UsesTime = true
		return true
	}
	switch name {
	case "this_env":
		return x.Moment.Environment != ""
	case "schemas", "views":
		return x.Moment.Schemas != nil
	}
	return name == "runtime_stage"
}

// predefined gives the predefined variable of that lower-case name, or nil.
func (x *Expander) predefined(at *ast.Node, name string) *ast.Node {
	switch {
	case name == "this_model" && x.Moment.This != nil:
		return Relocate(x.Moment.This, at.Span)
	case !x.varies(name):
		return nil
	case x.Moment.Symbolic:
		return &ast.Node{Kind: ast.MacroVar, Text: name, Span: at.Span}
	}
	return x.literal(x.Moment.value(name))
}

// settle puts values in place of the symbolic variables in an expanded tree, for a macro that must know them.
func (x *Expander) settle(tree *ast.Node) *ast.Node {
	if !x.Moment.Symbolic {
		return tree
	}
	settled := ast.Rewrite(tree, func(n *ast.Node) *ast.Node {
		if n.Kind == ast.MacroVar {
			return x.literal(x.Moment.value(n.Text)).At(n)
		}
		return n
	})
	if settled != tree {
		x.Trace.Unsettled = append(x.Trace.Unsettled, tree)
	}
	return settled
}

// value gives a variable that varies, as plain data or an instant.
func (m *Moment) value(name string) any {
	switch name {
	case "runtime_stage":
		return m.Stage
	case "this_env":
		return m.Environment
	case "schemas":
		return m.Schemas
	case "views":
		return m.Views
	}
	prefix, suffix, _ := strings.Cut(name, "_")
	t := m.ExecutionTime
	switch prefix {
	case "start":
		t = m.Range.Start
	case "end":
		t = m.Range.End - 1
	}
	switch suffix {
	case "dt":
		return instant{t, zoned}
	case "dtntz":
		return instant{t, local}
	case "date":
		return instant{interval.Day.Floor(t), date}
	case "ds":
		return instant{t, date}.String()
	case "ts":
		return instant{t, local}.String()
	case "tstz":
		return instant{t, zoned}.String()
	case "hour":
		return t.Std().Hour()
	case "epoch":
		return float64(t.Std().UnixMilli()) / 1000
	}
	return int(t.Std().UnixMilli())
}

// literal is Literal for values that may be instants.
func (x *Expander) literal(data any) *ast.Node {
	if t, ok := data.(instant); ok {
		return x.snippet("CAST(@a AS "+string(t.form)+")", ast.NewString(t.String()))
	}
	return Literal(data)
}

// instant is a date or a time in UTC. To templates it looks like Python's.
type instant struct {
	at   interval.Time
	form form
}

// form is the SQL type of an instant.
type form string

const (
	date  form = "DATE"
	local form = "TIMESTAMP"
	zoned form = "TIMESTAMPTZ"
)

func (t instant) String() string {
	std := t.at.Std()
	if t.form == date {
		return std.Format(time.DateOnly)
	}
	layout := time.DateTime
	if std.Nanosecond() != 0 {
		layout += ".000000"
	}
	if t.form == zoned {
		layout += "-07:00"
	}
	return std.Format(layout)
}

// Compare orders the instant and another, or a text that spells one.
func (t instant) Compare(other value.Value) (int, bool) {
	switch other := other.(type) {
	case instant:
		return cmp.Compare(t.at, other.at), true
	case string:
		at, err := interval.ParseTime(other, 0)
		return cmp.Compare(t.at, at), err == nil
	}
	return 0, false
}

// Attr gives the attributes and methods that templates use.
func (t instant) Attr(name string) (value.Value, bool) {
	std := t.at.Std()
	returning := func(result value.Value) value.Func {
		return func(value.Args) (value.Value, error) { return result, nil }
	}
	return value.Attrs{
		"year": std.Year(), "month": int(std.Month()), "day": std.Day(),
		"hour": std.Hour(), "minute": std.Minute(), "second": std.Second(),
		"date":      returning(instant{interval.Day.Floor(t.at), date}),
		"weekday":   returning((int(std.Weekday()) + 6) % 7),
		"isoformat": returning(strings.Replace(t.String(), " ", "T", 1)),
		"timestamp": returning(float64(t.at) / 1e6),
		"strftime": value.Func(func(args value.Args) (value.Value, error) {
			var format string
			err := args.Unpack("format", &format)
			return interval.Strftime(t.at, format), err
		}),
	}.Attr(name)
}
