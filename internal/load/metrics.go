package load

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialects"
	"github.com/weftsql/weft/sql/parse"
)

// Metrics reads the METRIC blocks in a project's folder metrics, and reports all their faults at once.
func Metrics(cfg *config.Config, target Target) (metrics []*model.Metric, err error) {
	p, err := configured(cfg, target)
	if err != nil {
		return nil, err
	}
	files, err := listFiles(cfg)
	if err != nil {
		return nil, err
	}
	faults := p.each(files.metrics, func(file diag.File) error {
		script, err := parse.Script(file.Text, parse.Options{Dialect: p.dialect, Templates: true})
		if err != nil {
			return syntaxError(file, err)
		}
		errs := make([]error, len(script.Kids))
		for i, block := range script.Kids {
			m := &model.Metric{Dialect: p.dialect, File: file, Span: block.Span}
			metrics, errs[i] = append(metrics, m), readMetric(m, block)
		}
		return join(errs...)
	})
	return metrics, join(faults...)
}

func readMetric(m *model.Metric, block *ast.Node) (err error) {
	if block.Kind != ast.Header || block.Text != "METRIC" {
		return errorAt(m.File, block, "a file of metrics can have only METRIC blocks")
	}
	known := []string{"name", "expression", "description", "owner", "dialect"}
	for _, property := range block.Kids {
		if !slices.Contains(known, property.Text) {
			return errorAt(m.File, property, "a metric has no property %s", property.Text).Suggest(property.Text, known)
		}
	}
	name, expression := propertyOf(block, "name"), propertyOf(block, "expression")
	if name == nil || expression == nil {
		return errorAt(m.File, block, "a metric needs a name and an expression")
	}
	m.Name = strings.ToLower(name.Dotted())
	if own := propertyOf(block, "dialect"); own != nil {
		if m.Dialect, err = dialects.Lookup(own.Dotted()); err != nil {
			return errorAt(m.File, own, "%v", err)
		}
	}
	text := m.File.Text[expression.Span.Start:expression.Span.End]
	if expression.Kind == ast.String {
		text = expression.Text
	}
	if m.Expression, err = parse.Expr(text, parse.Options{Dialect: m.Dialect}); err != nil {
		return errorAt(m.File, expression, "%v", err)
	}
	return nil
}
