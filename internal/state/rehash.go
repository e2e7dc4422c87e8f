package state

import (
	"context"

	"github.com/weftsql/weft/internal/relation"
)

// Rehash stores revisions whose digests were computed again under new rules, and gives tables and bindings the new
// form of theirs, by model and old digest. No table changes its name. The caller holds a lease on everything.
func (s *Store) Rehash(ctx context.Context, seen *Contents, revisions []Revision, digests map[relation.Name]map[string]string) error {
	return s.write(ctx, func(c conn) error {
		for _, revision := range revisions {
			env := revision.Environment
			for _, statement := range []string{"UPDATE {history} SET body = ? WHERE environment = ?", "UPDATE {environments} SET body = ? WHERE name = ?"} {
				if err := c.do(statement+" AND revision = ?", encode(env), env.Name, env.Revision); err != nil {
					return err
				}
			}
		}
		change := &Promotion{}
		for _, stored := range seen.Tables {
			if digest, ok := digests[stored.Model][stored.Digest]; ok {
				table := *stored
				table.Digest = digest
				change.Records = append(change.Records, &table)
			}
			for _, binding := range stored.Bindings {
				old := binding.Digest
				if binding.Digest = digests[stored.Model][old]; binding.Digest == "" {
					continue
				}
				if err := c.do("UPDATE {bindings} SET digest = ?, body = ? WHERE name = ? AND digest = ?", binding.Digest, encode(binding), stored.Name.String(), old); err != nil {
					return err
				}
			}
		}
		return c.rebind(change)
	})
}
