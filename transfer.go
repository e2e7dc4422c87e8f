package weft

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/weftsql/weft/internal/execute"
	"github.com/weftsql/weft/internal/snapshot"
	"github.com/weftsql/weft/internal/state"
)

// ExportState gives the state as JSON, with the named environments or all. It waits until no command is at work.
func (p *Project) ExportState(ctx context.Context, environments []string) (text []byte, err error) {
	err = p.withEverything(ctx, func(x *execute.Executor, seen *state.Contents) error {
		if len(seen.Environments) == 0 {
			return errors.New("the state is empty, so there is nothing to export")
		}
		var names []string
		for _, typed := range environments {
			if names = append(names, snapshot.EnvironmentName(typed)); seen.Deployed(names[len(names)-1]) == nil {
				return noEnvironment(typed)
			}
		}
		return alone(ctx, x, seen, "state export", func(ctx context.Context) error {
			export, err := x.State.Export(ctx, seen, names)
			if err == nil {
				text, err = json.MarshalIndent(export, "", " ")
			}
			return err
		})
	})
	return text, err
}

// ExportFiles describes the models in the files in the form of an export, which cannot be imported.
func (p *Project) ExportFiles() ([]byte, error) {
	models, err := p.Models()
	if err != nil {
		return nil, err
	}
	env, definitions := &snapshot.Environment{Rules: hashingRules, Snapshots: sign(models).snapshots}, state.Definitions{}
	for _, s := range env.Snapshots {
		s.Definition = definitions.Add(p.storable(models.Get(s.Name).Definition))
	}
	return json.MarshalIndent(state.ExportOf(env, definitions), "", " ")
}

// ImportState adds an export to the state, or with replace puts it in the state's place. It changes no view or table.
func (p *Project) ImportState(ctx context.Context, text []byte, replace bool) error {
	var export state.Export
	if err := json.Unmarshal(text, &export); err != nil {
		return fmt.Errorf("the file is not an export of weft's state: %w", err)
	}
	if err := export.Check(); err != nil {
		return fmt.Errorf("the file cannot be imported: %w", err)
	}
	kept, err := p.expiry(p.Config.SnapshotTTL)
	if err != nil {
		return err
	}
	return p.withEverything(ctx, func(x *execute.Executor, seen *state.Contents) error {
		return alone(ctx, x, seen, "state import", func(ctx context.Context) error { return x.State.Import(ctx, seen, &export, replace, kept) })
	})
}

// alone does work on the state, and on nothing else, while no other command is at work.
func alone(ctx context.Context, x *execute.Executor, seen *state.Contents, command string, work func(context.Context) error) error {
	return x.State.Holding(ctx, seen, state.Claim{Everything: true, Command: command, Patience: x.Patience}, work)
}
