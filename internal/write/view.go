package write

import (
	"context"

	"github.com/weftsql/weft/internal/engine"
)

func (l *load) createView(ctx context.Context) error { return l.create(ctx, "AS "+l.query(), nil) }

// viewStep finds what brings a view up to date. One whose query does not depend on the time always is.
func (l *load) viewStep() step {
	switch {
	case !l.Exists || l.Replace || l.Model.UsesTime || l.Model.Opaque != "":
		if l.Exists && Type(l.Model, l.traits) == engine.PlainView {
			return l.statement("CREATE OR REPLACE VIEW " + l.target + " AS " + l.query())
		}
		return l.createView
	case Type(l.Model, l.traits) == engine.MaterializedView:
		return l.statement("REFRESH MATERIALIZED VIEW " + l.target)
	}
	return nothing
}

func (l *load) statement(text string) step {
	return func(ctx context.Context) error { return l.Session.Script(ctx, text) }
}
