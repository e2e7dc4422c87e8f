package format

import (
	"cmp"
	"errors"
	"slices"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/translate"
)

// transpile translates a script, and has its blocks name the new dialect unless that is the project's.
func (f *Formatter) transpile(file diag.File, script *ast.Node, from *dialect.Dialect) (*ast.Node, error) {
	for n := range script.All() {
		if n.Kind == ast.Jinja {
			start, end := n.Range()
			return nil, file.Errorf(start, end, "SQL within Jinja cannot be translated").WithHint("translate it by hand, or set formatting false")
		}
	}
	t := translator{options: translate.Options{From: from, To: f.To}}
	script = script.MapKids(func(n *ast.Node) *ast.Node {
		if n.Is(ast.Header) {
			return f.withDialect(t.properties(n))
		}
		return t.tree(n)
	})
	if fault, ok := errors.AsType[*translate.Error](t.err); ok {
		return nil, file.Errorf(fault.Start, fault.End, "%v", fault)
	}
	return script, t.err
}

func (f *Formatter) withDialect(header *ast.Node) *ast.Node {
	property := ast.New(ast.Property, "dialect", ast.NewColumn(ast.NewIdent(f.To.Name)))
	if old := propertyOf(header, "dialect"); old != nil {
		return header.WithKid(slices.Index(header.Kids, old), property.At(old))
	}
	if f.To.Name == f.dialect.Name {
		return header
	}
	return header.WithKids(append(slices.Clip(header.Kids), property)...)
}

// translator keeps its first error.
type translator struct {
	options translate.Options
	err     error
}

func (t *translator) tree(n *ast.Node) *ast.Node {
	translated, err := translate.Tree(n, t.options)
	if t.err = cmp.Or(t.err, err); err != nil {
		return n
	}
	return translated
}

// properties translates the SQL in a header: types, expressions, and the arguments of audits.
func (t *translator) properties(n *ast.Node) *ast.Node {
	switch {
	case n.Kind == ast.Type:
		return t.tree(n).At(n)
	case n.Kind == ast.Property && slices.Contains([]string{"unique_key", "merge_filter", "when_matched", "expression"}, n.Text):
		return n.MapKids(t.tree)
	case n.Kind == ast.NamedArg:
		return n.WithKid(1, t.tree(n.Kids[1]))
	}
	return n.MapKids(t.properties)
}
