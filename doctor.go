package weft

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/weftsql/weft/internal/execute"
	"github.com/weftsql/weft/internal/snapshot"
	"github.com/weftsql/weft/internal/state"
)

// Finding is a disagreement between the state and the warehouse.
type Finding = execute.Finding

// Examine compares the state with the warehouse, and changes nothing.
func (p *Project) Examine(ctx context.Context) ([]Finding, error) {
	x, err := p.executor(ctx)
	if err != nil {
		return nil, err
	}
	seen, err := x.State.ReadAll(ctx)
	if err != nil {
		return nil, err
	}
	return x.Examine(ctx, seen)
}

// Repair mends what Examine finds. Missing tables are loaded again from their sources, with the deployed definitions.
func (p *Project) Repair(ctx context.Context) error {
	var ailing map[string]bool
	err := p.withEverything(ctx, func(x *execute.Executor, seen *state.Contents) (err error) {
		ailing, err = x.Mend(ctx, seen)
		return err
	})
	if err != nil {
		return err
	}
	// Production goes first, as the others read its tables.
	if ailing[snapshot.Production] {
		err = p.republish(ctx, snapshot.Production)
	}
	for _, name := range slices.Sorted(maps.Keys(ailing)) {
		if name != snapshot.Production {
			err = errors.Join(err, p.republish(ctx, name))
		}
	}
	return err
}

func (p *Project) republish(ctx context.Context, environment string) error {
	pl, seen, err := p.planDeployed(ctx, PlanOptions{Environment: environment})
	if err != nil {
		return err
	}
	pl.command, pl.note = "repair of", "repaired"
	pl.input.Republish, pl.input.Start = true, pl.input.Base.Start
	if err := pl.build(seen); err != nil {
		return err
	}
	return p.Apply(ctx, pl)
}
