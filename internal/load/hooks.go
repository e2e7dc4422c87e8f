package load

import (
	"strings"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/interval"
	"github.com/weftsql/weft/internal/macro"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
)

// hooks gives the model that holds before_all and after_all, if there are any.
func (p *project) hooks() ([]*model.Model, error) {
	d := model.Definition{
		Path: "config.yaml", Form: model.HooksForm, Project: p.base.Project, Before: p.cfg.BeforeAll, After: p.cfg.AfterAll,
	}
	if len(d.Before)+len(d.After) == 0 {
		return nil, nil
	}
	if name, ok := p.base.Defaults["dialect"]; ok {
		d.Defaults = map[string]string{"dialect": name}
	}
	var text strings.Builder
	for phase, key := range hookKeys {
		for _, statement := range *phaseTexts(&d)[phase] {
			text.WriteString("-- " + key + "\n" + strings.TrimRight(statement, "; \n") + ";\n")
		}
	}
	d.Text = text.String()
	m, err := p.compileHooks(d)
	return []*model.Model{m}, err
}

var hookKeys = [...]string{model.Before: "before_all", model.After: "after_all"}

func (p *project) compileHooks(d model.Definition) (*model.Model, error) {
	d.Variables, d.Macros = nil, nil
	c := p.newCompiler(&source{file: diag.File{Path: d.Path, Text: d.Text}, dialect: p.dialect}, nil)
	m := c.model
	*m.Definition, m.Kind.Name = d, model.Hooks
	m.Name = relation.Name{Table: strings.TrimSuffix("hooks_"+d.Project, "_")}
	m.Schedule = model.Schedule{Cron: "@daily", Unit: interval.Day}
	for phase, key := range hookKeys {
		statements, err := p.parseStatements(key, *phaseTexts(&d)[phase])
		c.code.phases[phase], c.faults = statements, append(c.faults, err)
	}
	return c.finish(&macro.Trace{})
}
