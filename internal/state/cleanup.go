package state

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/internal/snapshot"
)

// These writes are the janitor's, who holds a lease on everything.

// Remove forgets an environment whose views are gone. Its tables stay until kept.
func (s *Store) Remove(ctx context.Context, env *Environment, kept time.Time) error {
	return s.write(ctx, func(c conn) error {
		return cmp.Or(
			c.do("DELETE FROM {environments} WHERE name = ?", env.Name),
			c.do("DELETE FROM {history} WHERE environment = ?", env.Name),
			c.release(slices.Collect(maps.Keys(snapshot.Tables(env.Deployed))), kept),
		)
	})
}

// Empty records that tables hold nothing, or are about to be dropped, so that no plan relies on them.
func (s *Store) Empty(ctx context.Context, tables []relation.Name) error {
	return s.write(ctx, func(c conn) error {
		return c.doFor(keys(tables), "UPDATE {physical} SET ledger = ?, serial = 0, reopened = NULL WHERE name IN", encode(snapshot.Ledger{}))
	})
}

// Sweep is the end of a janitor's pass.
type Sweep struct {
	Dropped  []relation.Name
	InUse    []relation.Name // whose time was up, but that an environment uses
	Bindings map[relation.Name][]snapshot.Binding
}

// Forget removes the records of what was swept.
func (s *Store) Forget(ctx context.Context, sweep Sweep) error {
	return s.write(ctx, func(c conn) error {
		for table, bindings := range sweep.Bindings {
			for _, binding := range bindings {
				if err := c.unbind(table, binding.Digest); err != nil {
					return err
				}
			}
		}
		return cmp.Or(
			c.doFor(keys(sweep.Dropped), "DELETE FROM {physical} WHERE name IN"),
			c.release(sweep.InUse, time.Time{}),
		)
	})
}
