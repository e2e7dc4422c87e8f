package macro

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/weftsql/weft/internal/interval"
	"github.com/weftsql/weft/internal/jinja/value"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/print"
)

// find gives the innermost local of that lower-case name, or nil.
func (b *binding) find(name string) *binding {
	for ; b != nil; b = b.outer {
		if b.name == name && b.role != shadow {
			return b
		}
	}
	return nil
}

// parameter gives the value of the lambda's parameter that a bare identifier means, or nil.
func (b *binding) parameter(ident *ast.Node) *ast.Node {
	for ; b != nil && b.role >= parameter && ident.Kind == ast.Ident; b = b.outer {
		if strings.EqualFold(b.name, ident.Text) {
			return b.value
		}
	}
	return nil
}

// variable gives the value of @name.
func (x *Expander) variable(at *ast.Node, name string, env *binding) *ast.Node {
	result, ok := x.lookup(at, strings.ToLower(name), env)
	if ok {
		return result
	}
	if _, isOperator := operator(name); isOperator {
		x.abort(x.errorf(at, "@%s needs arguments in parentheses", name))
	}
	names := predefinedNames()
	if slices.Contains(names, strings.ToLower(name)) {
		x.abort(x.errorf(at, "@%s has no value here", name).
			WithHint("@this_model needs a model, @this_env a statement, and @schemas and @views before_all or after_all"))
	}
	for b := env; b != nil; b = b.outer {
		names = append(names, b.name)
	}
	names = slices.AppendSeq(names, maps.Keys(x.Blueprint))
	for _, layer := range x.Variables {
		names = slices.AppendSeq(names, maps.Keys(layer))
	}
	x.abort(x.errorf(at, "there is no variable @%s", name).
		WithHint("define it under variables in config.yaml, or with @DEF").Suggest(name, names))
	return nil
}

// lookup finds a variable among the locals, the predefined ones, the blueprint's and the project's, in that order.
func (x *Expander) lookup(at *ast.Node, name string, env *binding) (*ast.Node, bool) {
	if b := env.find(name); b != nil {
		switch {
		case b.role != definition:
			return b.value, true
		case b.value.Kind == ast.Lambda:
			return x.lambda(b.value, b.outer), true
		}
		return x.expand(b.value, b.outer), true
	}
	if result := x.predefined(at, name); result != nil {
		return result, true
	}
	if result, ok := x.Blueprint[name]; ok {
		return x.expand(Relocate(result, at.Span), nil), true
	}
	data, ok := x.projectVariable(name)
	return Literal(data), ok
}

func (x *Expander) projectVariable(name string) (any, bool) {
	if !slices.Contains(x.Trace.Variables, name) {
		x.Trace.Variables = append(x.Trace.Variables, name)
	}
	for _, layer := range x.Variables {
		if data, ok := layer[name]; ok {
			return data, true
		}
	}
	return nil, false
}

// Literal writes plain data as SQL. A list is a tuple.
func Literal(data any) *ast.Node {
	switch data := data.(type) {
	case nil:
		return ast.New(ast.Null, "")
	case bool:
		return ast.NewBool(data)
	case string:
		return ast.NewString(data)
	case json.Number:
		return number(data.String())
	case float64:
		return number(value.Repr(data))
	case time.Time:
		return ast.NewString(interval.Of(data).String())
	case map[string]any:
		var pairs []*ast.Node
		for _, key := range slices.Sorted(maps.Keys(data)) {
			pairs = append(pairs, ast.New(ast.Pair, "", ast.NewString(key), Literal(data[key])))
		}
		return ast.New(ast.Map, "", pairs...)
	}
	switch v := reflect.ValueOf(data); {
	case v.CanInt() || v.CanUint():
		return number(fmt.Sprint(data))
	case v.Kind() == reflect.Slice:
		items := make([]*ast.Node, v.Len())
		for i := range items {
			items[i] = Literal(v.Index(i).Interface())
		}
		return ast.New(ast.Tuple, "", items...)
	}
	return ast.NewString(fmt.Sprint(data))
}

func number(text string) *ast.Node {
	if digits, negative := strings.CutPrefix(text, "-"); negative {
		return ast.New(ast.Unary, "-", ast.New(ast.Number, digits))
	}
	return ast.New(ast.Number, text)
}

// text gives a value as it reads inside a name or a string.
func (x *Expander) text(v *ast.Node) string {
	if v == nil {
		return ""
	}
	x.measure(v, v)
	switch v = x.settle(v); {
	case v.Kind == ast.String, v.Kind == ast.Number, v.Kind == ast.Ident, v.Kind == ast.Column, v.Kind == ast.Name:
		return v.Dotted()
	case v.Kind == ast.Cast && v.Kids[0].Kind == ast.String:
		return v.Kids[0].Text
	case v.Kind == ast.Invalid:
		v = ast.New(ast.List, "", v.Kids...)
	}
	return print.SQL(v, x.Dialect)
}

// identifier gives the name that a MacroIdent spells.
func (x *Expander) identifier(n *ast.Node, env *binding) *ast.Node {
	name := x.interpolate(n, env)
	if name == "" {
		x.fail(n, "%s gives an empty name", n.Text)
	}
	return &ast.Node{Kind: ast.Ident, Text: name, Flags: n.Flags & ast.Quoted, Span: n.Span}
}

// interpolate replaces each @name and @{name} in a node's text.
func (x *Expander) interpolate(n *ast.Node, env *binding) string {
	var out strings.Builder
	for rest := n.Text; ; {
		before, after, found := strings.Cut(rest, "@")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		name, length := placeholder(after)
		if name == "" || length == len(name) && x.isPlainText(n, name, after[length:], env) {
			out.WriteByte('@')
			rest = after
			continue
		}
		text := x.text(x.variable(n, name, env))
		x.spend(n, len(text))
		out.WriteString(text)
		rest = after[length:]
	}
}

// isPlainText reports whether an @name without braces is no variable: in an e-mail address, or a quoted column name.
func (x *Expander) isPlainText(n *ast.Node, name, rest string, env *binding) bool {
	if !n.Has(ast.Quoted) && (n.Kind == ast.MacroIdent || !strings.HasPrefix(rest, ".")) {
		return false
	}
	_, known := x.lookup(n, strings.ToLower(name), env)
	return !known
}

// placeholder reads the name or {name} at the start of a text, and says how many bytes it takes.
func placeholder(text string) (name string, length int) {
	if inner, braced := strings.CutPrefix(text, "{"); braced {
		if name, _, closed := strings.Cut(inner, "}"); closed {
			return strings.TrimSpace(name), len(name) + 2
		}
		return "", 0
	}
	length = strings.IndexFunc(text+" ", func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
	return text[:length], length
}
