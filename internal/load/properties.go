package load

import (
	"slices"
	"strconv"
	"strings"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/macro"
	"github.com/weftsql/weft/sql/ast"
)

// reader gives the values of a header or a kind, with macros expanded, and gathers their faults.
type reader struct {
	project  *project
	expander *macro.Expander
	written  []*ast.Node          // Property nodes
	defaults map[string]*ast.Node // those that apply
	asked    []string             // the properties that exist here
	faults   *[]error
}

// property is a value, which is nil when absent.
type property struct {
	*reader
	name string
	node *ast.Node
}

// raw gives a property as it is written, or else its default.
func (r *reader) raw(name string) property {
	r.asked = append(r.asked, name)
	for _, p := range r.written {
		if p.Text == name && p.Kind == ast.Property {
			return property{r, name, p.Kids[0]}
		}
	}
	return property{r, name, r.defaults[name]}
}

// get gives a property with its macros expanded. NULL counts as absent.
func (r *reader) get(name string) property {
	p, settled := r.raw(name).expanded()
	if !settled {
		p.fail("%s cannot depend on the time or stage of a run", name)
	}
	return p
}

func (p property) expanded() (result property, settled bool) {
	if p.node == nil {
		return p, true
	}
	before := len(p.expander.Trace.Unsettled)
	value, err := p.expander.Value(p.node)
	p.report(err)
	if value.Is(ast.Null) {
		value = nil
	}
	return property{p.reader, p.name, value}, len(p.expander.Trace.Unsettled) == before
}

// finish refuses the properties that nothing asked for, and those given twice.
func (r *reader) finish(owner string) {
	for i, p := range r.written {
		fault := func(format string, args ...any) *diag.Error {
			start, end := p.Range()
			err := r.expander.File.Errorf(start, min(end, start+len(p.Text)), format, args...)
			property{r, "kind", p}.report(err)
			return err
		}
		switch {
		case p.Kind != ast.Property:
			fault("a macro cannot stand for a whole property").Hint = "write the property's name, and the macro as its value"
		case !slices.Contains(r.asked, p.Text):
			if err := fault("%s has no property %s", owner, p.Text).Suggest(p.Text, r.asked); owner == "MODEL" && belongsToKind(p.Text) {
				err.Hint = "it belongs in the parentheses after the kind"
			}
		case slices.ContainsFunc(r.written[:i], func(earlier *ast.Node) bool { return earlier.Text == p.Text }):
			fault("the property %s is given twice", p.Text).Hint = "remove one of them"
		}
	}
}

// refuse makes it a fault to have a property that weft does not carry out.
func (r *reader) refuse(name, reason string) {
	if p := r.raw(name); len(p.items()) > 0 {
		p.fail("%s is not supported: %s", name, reason)
	}
}

// report notes a fault, in the configuration when the value is a default.
func (p property) report(err error) {
	if err == nil {
		return
	}
	if p.node != nil && p.node.Span == (ast.Span{}) && p.project.defaults[p.name] != nil {
		err = p.project.inConfig("model_defaults."+p.name, err)
	}
	*p.faults = append(*p.faults, err)
}

func (p property) errorf(format string, args ...any) *diag.Error {
	span := p.expander.Site
	if p.node != nil && p.node.Span != (ast.Span{}) {
		span = p.node.Span
	}
	return p.expander.File.Errorf(int(span.Start), int(span.End), format, args...)
}

func (p property) fail(format string, args ...any) { p.report(p.errorf(format, args...)) }

// with gives a part of the value.
func (p property) with(node *ast.Node) property { return property{p.reader, p.name, node} }

func (p property) text() string {
	switch {
	case p.node == nil:
		return ""
	case p.node.Kind == ast.Paren:
		return p.with(p.node.Kids[0]).text()
	case slices.Contains([]ast.Kind{ast.String, ast.Number, ast.Column, ast.Name, ast.Ident, ast.Bool, ast.Niladic}, p.node.Kind):
		return p.node.Dotted()
	}
	p.fail("%s must be a word, or text in single quotes", p.name)
	return ""
}

// word gives one of a few words, of which the first is the default.
func (p property) word(words ...string) string {
	word := strings.ToLower(p.text())
	if slices.Contains(words, word) {
		return word
	}
	if word != "" {
		p.fail("%s must be one of %s", p.name, strings.Join(words, ", "))
	}
	return words[0]
}

func (p property) flag(otherwise bool) bool {
	if p.node == nil {
		return otherwise
	}
	return p.word("true", "false") == "true"
}

// count gives a whole number that is at least the least, or zero when absent.
func (p property) count(least int) int {
	if p.node == nil {
		return 0
	}
	n, err := strconv.Atoi(p.node.Text)
	if err != nil || n < least {
		p.fail("%s must be a whole number of at least %d", p.name, least)
	}
	return n
}

func (p property) items() []*ast.Node {
	switch {
	case p.node == nil:
		return nil
	case p.node.Kind == ast.Call && strings.EqualFold(p.node.Text, "ARRAY"):
		return p.node.Kids
	case p.node.Kind == ast.Paren:
		return p.with(p.node.Kids[0]).items()
	}
	return p.node.Items()
}

func (p property) texts() (texts []string) {
	for _, item := range p.items() {
		texts = append(texts, p.with(item).text())
	}
	return texts
}

// expressions gives a list of columns or expressions. A string there is a column's name.
func (p property) expressions() []*ast.Node {
	items := slices.Clone(p.items())
	for i, item := range items {
		if item.Kind == ast.String {
			items[i] = ast.NewColumn(ast.NewIdent(item.Text).At(item)).At(item)
		}
	}
	return items
}

// ident gives the name of a column, or nil when absent.
func (p property) ident() *ast.Node {
	switch list := p.expressions(); {
	case len(list) == 0:
	case len(list) == 1 && list[0].Kind == ast.Column:
		return list[0].Last()
	case len(list) == 1 && list[0].Kind == ast.Ident:
		return list[0]
	default:
		p.fail("%s must be the name of a column", p.name)
	}
	return nil
}

// pairs calls visit for each key = value, with the key as an identifier.
func (p property) pairs(visit func(key *ast.Node, value property)) {
	for _, item := range p.items() {
		if item.Kind != ast.NamedArg && (item.Kind != ast.Binary || item.Text != "=") {
			p.with(item).fail("%s must be a list of key = value", p.name)
			continue
		}
		key := item.Kids[0]
		if key.Kind == ast.Column && len(key.Kids) == 1 {
			key = key.Kids[0]
		} else if key.Kind != ast.Ident {
			key = ast.NewIdent(key.Dotted()).At(key)
		}
		visit(key, p.with(item.Kids[1]))
	}
}
