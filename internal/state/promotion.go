package state

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/internal/snapshot"
)

// Promotion is all of a switch of an environment, so that a command other than the one that began it can finish it.
type Promotion struct {
	Environment *snapshot.Environment `json:"environment"`
	Expires     time.Time             `json:"expires,omitzero"`
	Entry       Entry                 `json:"entry"`
	Switches    []Switch              `json:"switches,omitempty"`

	Records  []*snapshot.Table                  `json:"records,omitempty"`
	Bindings map[relation.Name]snapshot.Binding `json:"bindings,omitempty"`
	Released []relation.Name                    `json:"released,omitempty"`
	Kept     time.Time                          `json:"kept,omitzero"` // until when the released tables stay
}

// Switch is the part of a promotion that one transaction of one warehouse can do.
type Switch struct {
	Gateway    string          `json:"gateway,omitempty"`
	Views      []engine.View   `json:"views,omitempty"`
	Drop       []relation.Name `json:"drop,omitempty"`
	Statements []string        `json:"statements,omitempty"` // with their secrets hidden
	Before     []engine.View   `json:"before,omitempty"`     // those of the views that exist, as they are
	Clearing   []string        `json:"-"`                    // statements that free the views' names; they cannot be repeated, so they are not stored
}

// Intend records a promotion before any view is switched.
func (s *Store) Intend(ctx context.Context, promotion *Promotion) error {
	return s.write(ctx, func(c conn) error { return c.swap(promotion.Environment, "intent = ?", encode(promotion)) })
}

// Withdraw forgets an intent whose views are all as they were before it.
func (s *Store) Withdraw(ctx context.Context, environment string) error {
	return s.write(ctx, func(c conn) error {
		if err := c.do("DELETE FROM {environments} WHERE name = ? AND revision = 0", environment); err != nil {
			return err
		}
		return c.do("UPDATE {environments} SET intent = NULL WHERE name = ?", environment)
	})
}

// swap updates an environment's row if it is still at the revision before next's.
func (c conn) swap(next *snapshot.Environment, assignments string, args ...any) error {
	update := func() (int64, error) {
		return c.exec("UPDATE {environments} SET "+assignments+" WHERE name = ? AND revision = ?", append(args, next.Name, next.Revision-1)...)
	}
	swapped, err := update()
	if err == nil && swapped == 0 && next.Revision == 1 {
		if err = c.do("INSERT INTO {environments} (name, revision) SELECT ?, 0 FROM {meta} WHERE NOT EXISTS (SELECT 1 FROM {environments} WHERE name = ?)", next.Name, next.Name); err == nil {
			swapped, err = update()
		}
	}
	if err == nil && swapped == 0 {
		return fmt.Errorf("the environment %s: %w", next.Name, ErrMoved)
	}
	return err
}

// historyLength is how many revisions of an environment can be listed and reverted to.
const historyLength = 100

// Promote makes the promotion's environment the stored one. With a session, it does so in that session's transaction.
func (s *Store) Promote(ctx context.Context, session *engine.Session, p *Promotion) error {
	body := encode(p.Environment)
	promote := func(c conn) error {
		env := p.Environment
		if err := c.swap(env, "revision = ?, expires = ?, body = ?, intent = NULL", env.Revision, micros(p.Expires), body); err != nil {
			return err
		}
		if err := c.remember(p.Entry, env, body); err != nil {
			return err
		}
		if env.Revision > historyLength {
			if err := c.do("DELETE FROM {history} WHERE environment = ? AND revision <= ?", env.Name, env.Revision-historyLength); err != nil {
				return err
			}
		}
		return cmp.Or(c.rebind(p), c.release(p.Released, p.Kept))
	}
	if session == nil {
		return s.write(ctx, promote)
	}
	return conn{s, ctx, session}.inTurn(promote)
}

func (c conn) rebind(p *Promotion) error {
	for _, record := range p.Records {
		if err := c.do("UPDATE {physical} SET body = ? WHERE name = ?", encode(record), record.Name.String()); err != nil {
			return err
		}
		if err := c.unbind(record.Name, record.Digest); err != nil {
			return err
		}
	}
	var rows [][]any
	for name, binding := range p.Bindings {
		if err := c.unbind(name, binding.Digest); err != nil {
			return err
		}
		rows = append(rows, []any{name.String(), binding.Digest, encode(binding)})
	}
	return c.insert("{bindings}", rows)
}

func (c conn) unbind(table relation.Name, digest string) error {
	return c.do("DELETE FROM {bindings} WHERE name = ? AND digest = ?", table.String(), digest)
}

// release starts the tables' time to live. The zero time stops it.
func (c conn) release(tables []relation.Name, kept time.Time) error {
	return c.doFor(keys(tables), "UPDATE {physical} SET expires = ? WHERE name IN", micros(kept))
}

// invalidated is the expiry of an environment that a user has given up.
var invalidated = time.UnixMicro(0)

// Invalidated reports whether a user has given the environment up.
func (e *Environment) Invalidated() bool { return e.Expires.Equal(invalidated) }

// Invalidate makes an environment expire now.
func (s *Store) Invalidate(ctx context.Context, environment string) error {
	return s.write(ctx, func(c conn) error {
		return c.do("UPDATE {environments} SET expires = ? WHERE name = ?", invalidated.UnixMicro(), environment)
	})
}
