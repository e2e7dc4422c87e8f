package weft

import (
	"cmp"
	"errors"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/load"
	"github.com/weftsql/weft/internal/metric"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/dialects"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/translate"
)

// Rewrite expands the METRIC calls of a query in the dialect read, and gives it in the dialect write. The first
// defaults to the project's, and the second to the first.
func (p *Project) Rewrite(query, read, write string) (*ast.Node, *dialect.Dialect, error) {
	from, readErr := dialects.Lookup(cmp.Or(read, p.Config.Dialect))
	to, writeErr := dialects.Lookup(cmp.Or(write, read, p.Config.Dialect))
	if err := cmp.Or(readErr, writeErr); err != nil {
		return nil, nil, err
	}
	tree, err := parseArgument("the query", query, from, parse.Query)
	if err != nil {
		return nil, nil, err
	}
	layer, err := p.metrics(from)
	if err != nil {
		return nil, nil, err
	}
	if tree, err = layer.Rewrite(tree); err != nil {
		return nil, nil, err
	}
	tree, err = translate.Tree(tree, translate.Options{From: from, To: to})
	return tree, to, err
}

func (p *Project) metrics(d *dialect.Dialect) (*metric.Layer, error) {
	models, err := p.Models()
	if err != nil {
		return nil, err
	}
	var all []*model.Metric
	for _, cfg := range p.configs {
		metrics, err := load.Metrics(cfg, p.target)
		if err != nil {
			return nil, err
		}
		all = append(all, metrics...)
	}
	return metric.New(all, models, p.target, d)
}

// parseArgument reads SQL that a user typed, and underlines a fault in it.
func parseArgument(what, text string, d *dialect.Dialect, read func(string, parse.Options) (*ast.Node, error)) (*ast.Node, error) {
	tree, err := read(text, parse.Options{Dialect: d})
	if fault, ok := errors.AsType[*parse.Error](err); ok {
		return nil, diag.File{Path: what, Text: text}.Errorf(fault.Start, fault.End, "%s", fault.Message)
	}
	return tree, err
}
