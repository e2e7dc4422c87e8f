package weft

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"sync"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/lint"
	"github.com/weftsql/weft/internal/load"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/internal/unittest"
)

// LintFinding is a breach of a lint rule.
type LintFinding = lint.Finding

// Lint checks the named models, or all. It gives as much as it can find in a project that does not load: the error
// then has the faults that no rule covers, and the findings are those in the other files.
func (p *Project) Lint(names []string) ([]LintFinding, error) {
	all, readErr := p.read()
	var only []relation.Name
	for _, name := range names {
		m, err := model.Find(all, name)
		if err != nil {
			return nil, cmp.Or(readErr, err)
		}
		only = append(only, m.Name)
	}
	models, refusal := load.Link(all, only...)
	if refusal != nil {
		var err error
		if models, err = load.Inspect(all, only...); err != nil {
			return nil, errors.Join(readErr, refusal)
		}
	}
	checked := models.All()
	if len(only) > 0 {
		checked = slices.DeleteFunc(slices.Clone(checked), func(m *model.Model) bool { return !slices.Contains(only, m.Name) })
		readErr = nil
	}
	findings, err := p.lint(models, checked)
	return findings, errors.Join(err, readErr, uncovered(load.Faults(refusal), checked, findings))
}

// uncovered gives the faults in the checked models that no finding reports. The findings that do report one become
// errors, since a plan refuses them whatever the rules say.
func uncovered(faults []error, checked []*model.Model, findings []LintFinding) error {
	type place struct {
		path  string
		start int
	}
	files, found := map[string]bool{}, map[place]*LintFinding{}
	for _, m := range checked {
		files[m.Definition.Path] = true
	}
	for i, f := range findings {
		if slices.Contains(lint.ColumnRules(), f.Rule) {
			found[place{f.File.Path, f.Start}] = &findings[i]
		}
	}
	return errors.Join(slices.DeleteFunc(faults, func(err error) bool {
		fault, located := errors.AsType[*diag.Error](err)
		if !located {
			return false
		}
		finding := found[place{fault.File.Path, fault.Start}]
		if finding != nil {
			finding.Blocks = true
		}
		return finding != nil || !files[fault.File.Path]
	})...)
}

// ownRules gives the rules in a project's folder linter.
func (p *Project) ownRules(cfg *config.Config) (rules []lint.Rule, err error) {
	paths, err := load.List(cfg, "linter")
	if err != nil {
		return nil, err
	}
	functions, err := p.python.Rules(cfg.Dir, slices.DeleteFunc(paths, func(name string) bool { return path.Ext(name) != ".py" }))
	for _, f := range functions {
		rules = append(rules, lint.Foreign(f.Name, f.Path, f.Check))
	}
	return rules, err
}

// lint checks each model by the rules of its own project.
func (p *Project) lint(models *model.Set, checked []*model.Model) (findings []LintFinding, err error) {
	linters := map[*config.Config]*lint.Linter{}
	for _, cfg := range p.configs {
		own, err := p.ownRules(cfg)
		if err != nil {
			return nil, err
		}
		if linters[cfg], err = lint.New(cfg, own...); err != nil {
			return nil, err
		}
	}
	tested := sync.OnceValue(func() map[relation.Name]bool {
		var tests []*unittest.Test
		tests, err = unittest.Selection{}.Find(p.configs)
		cases, _ := unittest.Match(tests, models.All())
		names := map[relation.Name]bool{}
		for _, c := range cases {
			names[c.Model.Name] = true
		}
		return names
	})
	subject := lint.Subject{Models: models, Tested: func(name relation.Name) bool { return tested()[name] || err != nil }}
	for _, subject.Model = range checked {
		findings = append(findings, linters[p.configOf(subject.Model)].Check(subject)...)
	}
	lint.Sort(findings)
	return findings, err
}
