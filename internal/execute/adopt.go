package execute

import (
	"context"
	"fmt"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/relation"
)

// AsideSuffix ends the name under which a relation that was taken over is kept.
const AsideSuffix = "__before_weft"

// Strangers finds which of the names, none of which weft has published, are taken in the default gateway.
func (x *Executor) Strangers(ctx context.Context, names []relation.Name) (map[relation.Name]engine.RelationType, error) {
	e, err := x.Engine(ctx, "")
	if err != nil || len(names) == 0 {
		return nil, err
	}
	existing, err := relations(ctx, e, names)
	found := map[relation.Name]engine.RelationType{}
	for _, name := range names {
		aside := name
		aside.Table += AsideSuffix
		if what, taken := existing[e.Fold(name)]; taken && existing[e.Fold(aside)] != "" {
			return nil, fmt.Errorf("%s is not weft's, and cannot be set aside, as %s exists too: drop or rename one of them", name, aside)
		} else if taken {
			found[name] = what
		}
	}
	return found, err
}

// adopt starts the table as a copy of the one that has had the model's name.
func (l *loader) adopt(ctx context.Context) error {
	if !l.Adopts || l.adopted {
		return nil
	}
	if err := l.run.State.Fence(ctx); err != nil {
		return err
	}
	if err := l.table.Copy(ctx, l.model.Name); err != nil {
		return err
	}
	if err := l.save(ctx, l.after(nil)); err != nil {
		return err
	}
	l.adopted = true
	return nil
}

// setAside is the statement that frees a name for its view. Nothing is dropped.
func setAside(e *engine.Engine, name relation.Name, what engine.RelationType) string {
	return "ALTER " + string(what) + " " + e.Quote(name) + " RENAME TO " + e.QuoteColumn(name.Table+AsideSuffix)
}
