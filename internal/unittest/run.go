package unittest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/event"
	"github.com/weftsql/weft/internal/interval"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/parallel"
)

// Case is a test with the model that it names.
type Case struct {
	*Test
	Model *model.Model
}

// Match finds each test's model among models, which need not be linked. Tests of no model give a fault each.
func Match(tests []*Test, models []*model.Model) (cases []Case, orphans []error) {
	byTable := make(map[string][]*model.Model, len(models))
	for _, m := range models {
		table := strings.ToLower(m.Name.Table)
		byTable[table] = append(byTable[table], m)
	}
	for _, t := range tests {
		name := t.keys.Model.Text()
		m, err := model.Find(byTable[strings.ToLower(strings.Trim(name[strings.LastIndexByte(name, '.')+1:], "\"`"))], name)
		if err != nil { // a search of all is slow, but finds odd names and suggests near ones
			m, err = model.Find(models, name)
		}
		if err != nil {
			orphans = append(orphans, t.keys.Model.Errorf("%s is skipped, as %v", t.Name, err))
		} else {
			cases = append(cases, Case{t, m})
		}
	}
	return cases, orphans
}

// Runner runs tests.
type Runner struct {
	Models   *model.Set    // those that are tested, with their ancestors, and the projects' hooks
	Now      interval.Time // for times such as "yesterday"
	CacheDir string        // "" to run every test, and preserve nothing without a test connection
	// Preserve leaves each input behind as a view: in the test connection, or else in a DuckDB file in CacheDir.
	Preserve bool
}

// Run gives the result of each case, in their order.
func (r Runner) Run(ctx context.Context, cases []Case) (results []event.Tested, err error) {
	databases := map[*config.Gateway]*database{}
	defer func() {
		for _, db := range databases {
			err = errors.Join(err, db.close())
		}
	}()
	for _, c := range cases {
		if databases[c.gateway] == nil {
			db, err := newDatabase(ctx, c.gateway, r.fileIf(r.Preserve, "fixtures.db"))
			if err != nil {
				return nil, err
			}
			databases[c.gateway] = db
		}
	}
	passes, hooks := openCache(r.fileIf(!r.Preserve, "passed_tests")), r.hooks()
	defer passes.save()
	results = make([]event.Tested, len(cases))
	parallel.Each(len(cases), func(i int) {
		c, db := cases[i], databases[cases[i].gateway]
		path, line := c.at.Place()
		results[i] = event.Tested{Name: c.Name, Description: c.keys.Description, Place: fmt.Sprint(path, ":", line), Model: c.Model.Name}
		results[i].Err = r.runOne(ctx, r.compiler(c, hooks, db), db, passes, &results[i])
	})
	return results, ctx.Err()
}

func (r Runner) fileIf(wanted bool, name string) string {
	if !wanted || r.CacheDir == "" {
		return ""
	}
	return filepath.Join(r.CacheDir, name)
}

func (r Runner) hooks() (hooks []*model.Model) {
	for _, m := range r.Models.All() {
		if m.Kind.Name == model.Hooks {
			hooks = append(hooks, m)
		}
	}
	return hooks
}

func (r Runner) compiler(c Case, hooks []*model.Model, db *database) *compiler {
	return &compiler{Test: c.Test, model: r.Models.Get(c.Model.Name), models: r.Models, hooks: hooks, dialect: db.dialect}
}

func (r Runner) runOne(ctx context.Context, c *compiler, db *database, passes *cache, result *event.Tested) error {
	p, err := c.compile(r.Now)
	if err != nil {
		return err
	}
	key := passes.key(p)
	if result.Cached = db.empty && p.produce == nil && passes.before[key]; result.Cached {
		passes.add(key)
		return nil
	}
	if r.Preserve && len(p.inputs) > 0 {
		if result.Preserved, err = db.preserve(ctx, cmp.Or(c.keys.Schema, "weft_"+c.Name), p.inputs); err != nil {
			return err
		}
	}
	err = db.session(ctx, p.definitions, func(s *engine.Session) error {
		if p.produce != nil {
			if err := p.produce(ctx, s); err != nil {
				return err
			}
		}
		for _, k := range p.checks {
			difference, err := k.run(ctx, s)
			if err != nil {
				return err
			}
			if difference != nil {
				difference.CTE = k.name
				result.Differences = append(result.Differences, *difference)
			}
		}
		return nil
	})
	if err == nil && result.Passed() && db.empty && p.produce == nil && p.repeatable(db.dialect) {
		passes.add(key)
	}
	return withoutStatement(err)
}

func (k check) run(ctx context.Context, s *engine.Session) (*event.Difference, error) {
	actual, err := fetch(ctx, s, k.sql)
	if err != nil {
		return nil, err
	}
	var expected table
	if k.expected != "" {
		if expected, err = fetch(ctx, s, k.expected); err != nil {
			return nil, k.query.KeyErrorf("the query for the expected rows fails: %v", withoutStatement(err))
		}
	} else {
		positions := indexOf(actual.names())
		expected, err = k.table(func(column string) string {
			if i := positions.find(column); i >= 0 {
				return actual.columns[i].Type
			}
			return ""
		})
		if err != nil {
			return nil, err
		}
	}
	c, err := newComparison(k.fixture, expected, actual, s.Engine().Traits().Dialect)
	if err != nil {
		return nil, err
	}
	return c.difference(k.ordered), nil
}

// withoutStatement cuts the excerpt from an engine's error, as it is of SQL that the user never wrote.
func withoutStatement(err error) error {
	if _, located := errors.AsType[*diag.Error](err); err == nil || located {
		return err
	}
	message, _, _ := strings.Cut(err.Error(), "\n\nLINE ")
	return errors.New(strings.TrimSpace(message))
}
