package state

import (
	"context"
	"time"

	"github.com/weftsql/weft/internal/event"
	"github.com/weftsql/weft/internal/snapshot"
)

// Entry says what a promotion applied, when and by whom.
type Entry struct {
	Plan    string    `json:"plan"`
	At      time.Time `json:"at"`
	User    string    `json:"user"`
	Summary string    `json:"summary"`
}

// Run is what one command loaded and audited.
type Run struct {
	Environment string          `json:"environment"`
	Command     string          `json:"command"`
	Started     time.Time       `json:"started"`
	Failed      bool            `json:"failed,omitempty"`
	Loads       []event.Loaded  `json:"loads,omitempty"`
	Audits      []event.Audited `json:"audits,omitempty"`
}

// History lists the promotions of an environment, latest first.
func (s *Store) History(ctx context.Context, environment string) ([]Entry, error) {
	return list[Entry](ctx, s, "SELECT entry FROM {history} WHERE environment = ? ORDER BY revision DESC", environment)
}

// Revision gives the environment as a plan left it, or nil.
func (s *Store) Revision(ctx context.Context, plan string) (*snapshot.Environment, error) {
	found, err := list[*snapshot.Environment](ctx, s, "SELECT body FROM {history} WHERE id = ?", plan)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}

// Runs lists the runs since a time, latest first.
func (s *Store) Runs(ctx context.Context, since time.Time) ([]Run, error) {
	return list[Run](ctx, s, "SELECT body FROM {runs} WHERE started >= ? ORDER BY started DESC", since.UnixMicro())
}

// list decodes the one column of a query. A state that does not exist yet has no rows.
func list[T any](ctx context.Context, s *Store, query string, args ...any) (values []T, err error) {
	err = s.read(ctx, func(c conn) error {
		values = nil
		return c.query(query, args, func(scan scanner) error {
			var text string
			if err := scan(&text); err != nil {
				return err
			}
			values = append(values, *new(T))
			return decode(text, &values[len(values)-1])
		})
	})
	if s.Engine.MissingRelation(err) {
		return nil, nil
	}
	return values, err
}
