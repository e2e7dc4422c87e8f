package macro

import (
	"errors"
	"slices"
	"sort"
	"strings"

	"github.com/weftsql/weft/internal/jinja"
	"github.com/weftsql/weft/internal/jinja/value"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/print"
)

// Library is a project's Jinja macros by name.
type Library map[string]*jinja.Macro

// template renders a Jinja block, and expands the statements that it gives.
func (x *Expander) template(n *ast.Node, env *binding) *ast.Node {
	from, _ := n.Range()
	start := from + strings.Index(x.File.Text[from:], n.Text)
	template, err := jinja.ParseRange(x.File, start, start+len(n.Text))
	if err != nil {
		x.abort(err)
	}
	run := rendering{x: x, block: n, env: env, code: []*ast.Node{ast.NewString(n.Text)}}
	run.survey(template.References())
	renderer := jinja.Renderer{Globals: run.global, Strict: true}
	sql, err := renderer.Render(template)
	if err != nil {
		x.abort(err)
	}
	if run.varies && x.Moment.Symbolic {
		x.Trace.Unsettled = append(x.Trace.Unsettled, run.code...)
	}
	lines := matchLines(sql, n.Text, start)
	script, err := parse.Script(sql, parse.Options{Dialect: x.Dialect, Templates: true})
	if fault, ok := errors.AsType[*parse.Error](err); ok {
		at := &ast.Node{Span: lines.locate(ast.Span{Start: int32(fault.Start), End: int32(fault.End)})}
		x.abort(x.errorf(at, "%s", fault.Message).WithHint("the template gives: %s", lines.find(fault.Start).text))
	} else if err != nil {
		x.fail(n, "%v", err)
	}
	if script.Child(ast.Jinja) != nil {
		x.fail(n, "a Jinja block cannot give another")
	}
	return several(x.operands(respan(script, lines.locate).Kids, env))
}

// rendering is what one Jinja block sees, and what it turns out to depend on.
type rendering struct {
	x      *Expander
	block  *ast.Node
	env    *binding
	code   []*ast.Node // all that its output depends on, but for the moment
	macros []string
	varies bool
}

// survey notes what a template may use, in branches that do not run now too.
func (r *rendering) survey(references []jinja.Reference) {
	for _, ref := range references {
		macro := r.x.Templates[ref.Name]
		switch {
		case macro != nil && !slices.Contains(r.macros, ref.Name):
			r.macros, r.code = append(r.macros, ref.Name), append(r.code, ast.NewString(macro.Source()))
			r.x.Trace.Templates = append(r.x.Trace.Templates, ref.Name)
			r.survey(macro.References())
		case macro != nil:
		case (ref.Name == "var" || ref.Name == "blueprint_var") && len(ref.Args.Positional) > 0:
			if name, ok := ref.Args.Positional[0].(string); ok {
				r.variable(ref.Name, name)
			}
		case ref.Name == "gateway":
			r.variable("var", "gateway")
		default:
			r.global(ref.Name)
		}
	}
}

func (r *rendering) global(name string) (value.Value, bool) {
	x := r.x
	if macro := x.Templates[name]; macro != nil {
		return macro, true
	}
	if local := r.env.find(name); local != nil && local.role != definition {
		r.code = append(r.code, local.value)
		return r.fromSQL(x.settle(local.value), false), true
	}
	switch {
	case name == "var" || name == "blueprint_var":
		return value.Func(func(args value.Args) (result value.Value, err error) {
			var key string
			err = args.Unpack("var_name default?", &key, &result)
			if found, ok := r.variable(name, key); ok {
				result = found
			}
			return result, err
		}), true
	case name == "gateway":
		return value.Func(func(value.Args) (value.Value, error) {
			gateway, _ := r.variable("var", name)
			return gateway, nil
		}), true
	case name == "this_model" && x.Moment.This != nil:
		return print.SQL(x.Moment.This, x.Dialect), true
	case x.varies(name):
		r.varies = true
		return value.From(x.Moment.value(name)), true
	}
	return r.variable("var", name)
}

// variable finds what var() or blueprint_var() gives.
func (r *rendering) variable(function, name string) (value.Value, bool) {
	name = strings.ToLower(name)
	if function == "blueprint_var" {
		node, ok := r.x.Blueprint[name]
		if !ok {
			return nil, false
		}
		r.code = append(r.code, node)
		return r.fromSQL(node, true), true
	}
	data, ok := r.x.projectVariable(name)
	if ok {
		r.code = append(r.code, Literal(data))
	}
	return value.From(data), ok
}

// fromSQL gives a tree as a template's value. Strings keep their quotes, unless bare.
func (r *rendering) fromSQL(n *ast.Node, bare bool) value.Value {
	switch {
	case n.Kind == ast.Tuple || n.Kind == ast.Array:
		list := value.NewList()
		for _, item := range n.Kids {
			list.Values = append(list.Values, r.fromSQL(item, bare))
		}
		return list
	case n.Kind == ast.Number, n.Kind == ast.Bool, n.Kind == ast.String && bare:
		return r.x.evaluate(n)
	}
	return print.SQL(n, r.x.Dialect)
}

// line is a line of a template's output, with the line of the file that most likely gave it.
type line struct {
	text        string
	start       int // in the output
	origin, end int // in the file
	verbatim    bool
}

type lines []line

// matchLines traces output to its template, which starts at an offset in the file. A line that is not in the template
// as it is comes from the next one that prints something.
func matchLines(output, template string, offset int) (matched lines) {
	at := map[string][]int{}
	var printing []int
	position := offset
	for text := range strings.Lines(template) {
		key := strings.TrimRight(text, " \n")
		at[key] = append(at[key], position)
		if strings.Contains(text, "{{") {
			printing = append(printing, position)
		}
		position += len(text)
	}
	next := func(positions []int, from int) int {
		return positions[min(sort.SearchInts(positions, from), len(positions)-1)]
	}
	start, cursor := 0, offset
	for text := range strings.Lines(output + "\n") {
		l := line{text: strings.TrimSpace(text), start: start, origin: cursor}
		if positions := at[strings.TrimRight(text, " \n")]; positions != nil && l.text != "" {
			l.origin, l.verbatim = next(positions, cursor), true
		} else if printing != nil && l.text != "" {
			l.origin = next(printing, cursor)
		}
		source, _, _ := strings.Cut(template[l.origin-offset:], "\n")
		l.end = l.origin + len(source)
		matched, start, cursor = append(matched, l), start+len(text), l.origin
	}
	return matched
}

func (ls lines) find(position int) line {
	return ls[max(sort.Search(len(ls), func(i int) bool { return ls[i].start > position })-1, 0)]
}

// locate gives the place in the file for a span of the output.
func (ls lines) locate(span ast.Span) ast.Span {
	l := ls.find(int(span.Start))
	if shift := int32(l.origin - l.start); l.verbatim {
		return ast.Span{Start: span.Start + shift, End: min(span.End+shift, int32(l.end))}
	}
	return ast.Span{Start: int32(l.origin), End: int32(l.end)}
}
