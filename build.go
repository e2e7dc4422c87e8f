package weft

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/weftsql/weft/internal/dbt"
	"github.com/weftsql/weft/internal/dbt/artifact"
	"github.com/weftsql/weft/internal/dbt/resource"
	"github.com/weftsql/weft/internal/event"
	"github.com/weftsql/weft/internal/plan"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/internal/snapshot"
)

// BuildOptions are the flags of `weft build`.
type BuildOptions struct {
	DbtSelection
	FullRefresh bool
	// Approve sees the plan before it is applied, and may call [Plan.TakeOver]. An error stops the build.
	Approve func(*Plan) error
}

// BuildResult is what a build did with one resource.
type BuildResult = artifact.Result

// Build does what `dbt build` does: it deploys the selected models of a dbt project to production, loads them
// whether they are due or not, runs their tests, and writes manifest.json and run_results.json.
func (p *Project) Build(ctx context.Context, options BuildOptions) ([]BuildResult, error) {
	began := p.options.Now()
	nodes, err := p.List(options.DbtSelection)
	if err != nil {
		return nil, err
	}
	read, _ := p.readDbt() // List has read it
	nodes = slices.DeleteFunc(nodes, func(n *DbtNode) bool {
		return !n.Type.Referable() && n.Type != resource.Test && n.Type != resource.UnitTest
	})
	if len(nodes) == 0 {
		return nil, errors.New("nothing is selected that could be built")
	}
	folder, err := p.artifacts()
	if err != nil {
		return nil, err
	}
	log := &buildLog{project: read, loaded: map[relation.Name]time.Duration{}, tests: map[testKey]BuildResult{}}
	show := p.options.Events
	p.options.Events = func(e Event) { log.note(e); show(e) }
	defer func() { p.options.Events = show }()

	err = p.deploy(ctx, buildPlan(read, nodes, options), options.Approve)
	if untested := log.untested(nodes); err == nil && len(untested) > 0 {
		err = p.Audit(ctx, snapshot.Production, untested, Times{})
		log.deployed = true
	}
	log.deployed = log.deployed || err == nil
	results, now := log.results(nodes), p.options.Now()
	return results, errors.Join(err, folder.WriteManifest(read.Graph, nil, now), folder.WriteResults("build", results, began, now))
}

func buildPlan(read *dbt.Project, nodes []*DbtNode, options BuildOptions) PlanOptions {
	planned := PlanOptions{Environment: snapshot.Production, Run: true, IgnoreCron: true, FullRefresh: options.FullRefresh}
	if len(options.Select)+len(options.Exclude) == 0 {
		return planned
	}
	planned.chosen = plan.Selection{}
	var choose func(n *DbtNode)
	choose = func(n *DbtNode) {
		// A test that runs with a model does not select it.
		if name, ok := read.Owner(n); ok && !planned.chosen[name] && (n.Type != resource.Test || name.Schema == "") {
			planned.chosen[name] = true
			for _, parent := range read.Parents(n) {
				if parent.Ephemeral() {
					choose(parent)
				}
			}
		}
	}
	for _, n := range read.Nodes {
		if n.Type == resource.Operation {
			choose(n)
		}
	}
	for _, n := range nodes {
		choose(n)
	}
	return planned
}

func (p *Project) deploy(ctx context.Context, options PlanOptions, approve func(*Plan) error) error {
	for {
		pl, err := p.Plan(ctx, options)
		if err == nil && approve != nil {
			err = approve(pl)
		}
		if err == nil {
			err = p.Apply(ctx, pl)
		}
		if !errors.Is(err, ErrEnvironmentMoved) {
			return err
		}
	}
}

// buildLog tells from the events of a build how each resource fared.
type buildLog struct {
	sync.Mutex
	project  *dbt.Project
	loaded   map[relation.Name]time.Duration
	tests    map[testKey]BuildResult
	failed   []relation.Name
	deployed bool
}

// testKey is a test's name with the model that it ran with.
type testKey struct {
	model relation.Name
	name  string
}

func (b *buildLog) note(e Event) {
	b.Lock()
	defer b.Unlock()
	switch e := e.(type) {
	case event.Loaded:
		b.loaded[e.Model] += e.Duration
	case event.Finished:
		b.failed = e.Failed
	case event.Audited:
		result := BuildResult{Status: artifact.Pass, Failures: e.Failures}
		if e.Failures > 0 && e.Blocking {
			result.Status = artifact.Fail
		} else if e.Failures > 0 {
			result.Status = artifact.Warn
		}
		b.tests[testKey{e.Model, e.Audit}] = result
	case event.Tested:
		result := BuildResult{Status: artifact.Pass}
		if !e.Passed() {
			result = BuildResult{Status: artifact.Fail, Failures: 1}
		}
		b.tests[testKey{e.Model, e.Name}] = result
	}
}

func (b *buildLog) key(n *DbtNode) testKey {
	owner, _ := b.project.Owner(n)
	if n.Type == resource.UnitTest {
		owner, _ = b.project.Owner(b.project.Parents(n)[0])
	}
	return testKey{owner, n.Name}
}

// untested names the models whose selected tests have not run, as they had nothing to load.
func (b *buildLog) untested(nodes []*DbtNode) (names []string) {
	for _, n := range nodes {
		if key := b.key(n); n.Type == resource.Test && b.tests[key].Status == "" {
			names = append(names, key.model.String())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (b *buildLog) results(nodes []*DbtNode) (results []BuildResult) {
	for _, n := range nodes {
		key := b.key(n)
		result, tested := b.tests[key]
		duration, loaded := b.loaded[key.model]
		switch {
		case n.Ephemeral():
			continue
		case tested && !n.Type.Referable():
		case slices.Contains(b.failed, key.model) && (n.Type.Referable() || key.model.Schema == ""):
			result = BuildResult{Status: artifact.Error}
		case n.Type.Referable() && (loaded || b.deployed):
			result = BuildResult{Status: artifact.Success, Duration: duration}
		default:
			result = BuildResult{Status: artifact.Skipped}
		}
		result.Node = n
		results = append(results, result)
	}
	return results
}
