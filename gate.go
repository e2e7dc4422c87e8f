package weft

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/unittest"
)

// gate is the checks that can stop a plan before it is shown: the linter and the unit tests. They need no state, so
// they run while it is opened.
type gate struct {
	project *Project
	options PlanOptions
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	checked  bool
	findings []LintFinding
	results  []TestResult
	orphans  []error
	err      error
}

func (p *Project) startGate(ctx context.Context, options PlanOptions) *gate {
	g := &gate{project: p, options: options}
	g.ctx, g.cancel = context.WithCancel(ctx)
	g.running.Go(func() {
		if models, err := p.Models(); err == nil {
			g.check(models)
		}
	})
	return g
}

// stop ends checks whose verdict is no longer wanted.
func (g *gate) stop() {
	g.cancel()
	g.running.Wait()
}

func (g *gate) check(models *model.Set) {
	p := g.project
	g.checked = true
	if !g.options.SkipLinter && slices.ContainsFunc(p.configs, func(cfg *config.Config) bool { return cfg.Linter.Enabled }) {
		linted := slices.DeleteFunc(slices.Clone(models.All()), func(m *model.Model) bool { return m.Dir == "" || !p.configOf(m).Linter.Enabled })
		g.findings, g.err = p.lint(models, linted)
	}
	if g.options.SkipTests || g.err != nil {
		return
	}
	var tests []*unittest.Test
	if tests, g.err = p.findTests(g.ctx, unittest.Selection{}); len(tests) > 0 {
		var cases []unittest.Case
		cases, g.orphans = unittest.Match(tests, models.All())
		g.results, g.err = p.testRunner(models, false).Run(g.ctx, cases)
	}
}

// verdict tells of what was found. The wanted models are checked if the files link only with those of other projects.
func (g *gate) verdict(wanted *model.Set) error {
	if g.running.Wait(); !g.checked {
		g.check(wanted)
	}
	var faults []error
	for _, finding := range g.findings {
		if finding.Blocks {
			faults = append(faults, finding.Error)
		} else {
			g.project.warn("%v", finding.Error)
		}
	}
	if len(faults) > 0 {
		faults = append(faults, errors.New("the linter found errors; --skip-linter plans without it"))
	}
	return errors.Join(append(faults, g.err, g.project.reportTests(g.results, g.orphans))...)
}
