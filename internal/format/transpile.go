package format

import (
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
	script, err := translate.Tree(script, translate.Options{From: from, To: f.To})
	if fault, ok := errors.AsType[*translate.Error](err); ok {
		return nil, file.Errorf(fault.Start, fault.End, "%v", fault)
	} else if err != nil {
		return nil, err
	}
	return script.MapKids(func(n *ast.Node) *ast.Node {
		if !n.Is(ast.Header) {
			return n
		}
		property := ast.New(ast.Property, "dialect", ast.NewColumn(ast.NewIdent(f.To.Name)))
		if old := propertyOf(n, "dialect"); old != nil {
			return n.WithKid(slices.Index(n.Kids, old), property.At(old))
		}
		if f.To.Name == f.dialect.Name {
			return n
		}
		return n.WithKids(append(slices.Clip(n.Kids), property)...)
	}), nil
}
