// Package sql reads, formats and translates the SQL of twelve dialects. Its functions take text and the names of
// dialects; the packages below it work on trees.
package sql

import (
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/dialects"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/print"
	"github.com/weftsql/weft/sql/scope"
	"github.com/weftsql/weft/sql/translate"
)

// Dialects lists the names of the dialects, aliases included.
func Dialects() []string { return dialects.Names() }

// Parse reads statements into a node of kind Script. A fault in the text is a [*parse.Error].
func Parse(text, dialectName string) (*ast.Node, error) {
	script, _, err := read(text, dialectName)
	return script, err
}

func read(text, dialectName string) (*ast.Node, *dialect.Dialect, error) {
	d, err := dialects.Lookup(dialectName)
	if err != nil {
		return nil, nil, err
	}
	script, err := parse.Script(text, parse.Options{Dialect: d})
	return script, d, err
}

// Transpile rewrites statements so that they mean the same in another dialect, and lays them out with their comments.
// What has no faithful translation is a [*translate.Error].
func Transpile(text, from, to string) (string, error) {
	target, err := dialects.Lookup(to)
	if err != nil {
		return "", err
	}
	script, source, err := read(text, from)
	if err != nil {
		return "", err
	}
	if script, err = translate.Tree(script, translate.Options{From: source, To: target}); err != nil {
		return "", err
	}
	return strings.TrimSpace(print.Pretty(script, target, print.Options{})), nil
}

// Format lays statements out with their comments.
func Format(text, dialectName string) (string, error) {
	return Transpile(text, dialectName, dialectName)
}

// Tables lists the tables that statements name, as often as they do. CTEs are no tables.
func Tables(text, dialectName string) ([]string, error) {
	script, d, err := read(text, dialectName)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, name := range scope.Tables(script, d) {
		names = append(names, d.NormalizeTree(name).Dotted())
	}
	return names, nil
}
