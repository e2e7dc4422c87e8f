package weft

import (
	"cmp"
	"context"
	"fmt"

	"github.com/weftsql/weft/internal/execute"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/internal/signature"
	"github.com/weftsql/weft/internal/snapshot"
	"github.com/weftsql/weft/internal/state"
)

// hashingRules is the version of all that decides fingerprints and digests.
const hashingRules = signature.Rules

// rehash hashes the stored definitions again under this weft's rules, so that an upgrade rebuilds nothing.
func (p *Project) rehash(ctx context.Context, x *execute.Executor, seen *state.Contents) error {
	revisions, err := x.State.Revisions(ctx)
	if err != nil {
		return err
	}
	digests, latest := map[relation.Name]map[string]string{}, map[string]bool{}
	for _, revision := range revisions {
		env := revision.Environment
		if env.Rules > hashingRules {
			return fmt.Errorf("the environment %s was planned by a newer weft: upgrade this one", env.Name)
		}
		// A revision of the past that no longer compiles only cannot be reverted to.
		if err := p.rehashOne(ctx, env, digests); err != nil && !latest[env.Name] {
			return fmt.Errorf("upgrading the environment %s: %w", env.Name, err)
		}
		latest[env.Name] = true
	}
	return alone(ctx, x, seen, "upgrade", func(ctx context.Context) error { return x.State.Rehash(ctx, seen, revisions, digests) })
}

// rehashOne adds the new digests by model and old digest. Where the new rules tell apart what the old did not, the
// table answers to the first, which is production's.
func (p *Project) rehashOne(ctx context.Context, env *snapshot.Environment, digests map[relation.Name]map[string]string) error {
	models, err := p.compile(ctx, env.Snapshots)
	if err != nil {
		return err
	}
	fresh := (&snapshot.Environment{Snapshots: sign(models).snapshots}).ByName()
	for i, old := range env.Snapshots {
		s := fresh[old.Name]
		if s == nil {
			return fmt.Errorf("the deployed definition of %s now gives another name", old.Name)
		}
		s.Definition, s.Table, s.Preview, s.View = old.Definition, old.Table, old.Preview, old.View
		if digests[s.Name] == nil {
			digests[s.Name] = map[string]string{}
		}
		digests[s.Name][old.Digest], env.Snapshots[i] = cmp.Or(digests[s.Name][old.Digest], s.Digest), s
	}
	env.Rules = hashingRules
	return nil
}
