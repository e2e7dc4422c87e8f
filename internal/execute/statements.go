package execute

import (
	"context"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/model"
)

func (l *loader) rendered(phase model.Phase, scope model.Scope) ([]string, error) {
	if !l.model.HasStatements(phase) {
		return nil, nil
	}
	return l.renderer.Statements(l.model, phase, scope)
}

// statements runs those of the model's own that belong to a phase.
func (l *loader) statements(ctx context.Context, phase model.Phase, scope model.Scope) error {
	statements, err := l.rendered(phase, scope)
	if err != nil {
		return err
	}
	return runEach(ctx, l.table.Session, statements)
}

func runEach(ctx context.Context, s *engine.Session, statements []string) error {
	for _, statement := range statements {
		if _, err := s.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
