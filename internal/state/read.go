package state

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/internal/snapshot"
)

// Contents is the state at one turn.
type Contents struct {
	Owner        string // this state's identity, which the warehouse records; "" until something is applied
	Environments []*Environment
	Tables       map[relation.Name]*snapshot.Table
	Expiring     map[relation.Name]time.Time // when tables go, unless an environment still uses them

	exists   bool
	turn     int64
	reopened map[relation.Name]snapshot.Reopening // by others while the table was leased; already applied to Tables
}

// Environment is a stored environment.
type Environment struct {
	Name     string
	Expires  time.Time             // zero for never
	Deployed *snapshot.Environment // nil unless it was asked for, or while its first promotion is under way
	Intent   *Promotion            // begun and not finished
}

// Read fetches the state with the snapshots of the named environments, in four round trips.
func (s *Store) Read(ctx context.Context, environments ...string) (*Contents, error) {
	return s.readWhere(ctx, "name IN "+marks(len(environments)+1), anys(append(environments[:len(environments):len(environments)], "")))
}

// ReadAll fetches the state with the snapshots of all environments.
func (s *Store) ReadAll(ctx context.Context) (*Contents, error) {
	return s.readWhere(ctx, "1 = 1", nil)
}

func (s *Store) readWhere(ctx context.Context, wanted string, args []any) (contents *Contents, err error) {
	err = s.read(ctx, func(c conn) error {
		m, err := c.meta("meta")
		if err == nil && m.format > 0 && m.format < Format() {
			if err = c.migrate(); err == nil {
				m, err = c.meta("meta")
			}
		}
		contents = &Contents{
			Owner: m.owner, exists: m.format > 0, turn: m.turn,
			Tables: map[relation.Name]*snapshot.Table{}, Expiring: map[relation.Name]time.Time{}, reopened: map[relation.Name]snapshot.Reopening{},
		}
		if err != nil || !contents.exists {
			return err
		}
		if err := c.readEnvironments(contents, wanted, args); err != nil {
			return err
		}
		if err := c.readTables(contents); err != nil {
			return err
		}
		return c.readBindings(contents)
	})
	if err != nil {
		return nil, fmt.Errorf("reading the state: %w", err)
	}
	return contents, nil
}

func (c conn) readEnvironments(into *Contents, wanted string, args []any) error {
	query := "SELECT name, expires, CASE WHEN " + wanted + " THEN body END, intent FROM {environments}"
	err := c.query(query, args, func(scan scanner) error {
		var env Environment
		var expires sql.NullInt64
		var body, intent sql.NullString
		if err := scan(&env.Name, &expires, &body, &intent); err != nil {
			return err
		}
		if expires.Valid {
			env.Expires = time.UnixMicro(expires.Int64)
		}
		into.Environments = append(into.Environments, &env)
		if err := decodeIfPresent(body, &env.Deployed); err != nil {
			return err
		}
		return decodeIfPresent(intent, &env.Intent)
	})
	slices.SortFunc(into.Environments, func(a, b *Environment) int { return strings.Compare(a.Name, b.Name) })
	return err
}

func (c conn) readTables(into *Contents) error {
	return c.query("SELECT body, ledger, reopened, expires FROM {physical}", nil, func(scan scanner) error {
		var body, ledger string
		var reopened sql.NullString
		var expires sql.NullInt64
		if err := scan(&body, &ledger, &reopened, &expires); err != nil {
			return err
		}
		table := &snapshot.Table{}
		if err := decode(body, table); err != nil {
			return err
		}
		if err := decode(ledger, &table.Ledger); err != nil {
			return err
		}
		into.Tables[table.Name] = table
		if expires.Valid {
			into.Expiring[table.Name] = time.UnixMicro(expires.Int64)
		}
		if reopened.Valid {
			var reopening snapshot.Reopening
			if err := decode(reopened.String, &reopening); err != nil {
				return err
			}
			into.reopened[table.Name] = reopening
			table.Ledger.Reopen(reopening)
		}
		return nil
	})
}

func (c conn) readBindings(into *Contents) error {
	return c.query("SELECT name, body FROM {bindings}", nil, func(scan scanner) error {
		var text, body string
		if err := scan(&text, &body); err != nil {
			return err
		}
		name, err := relation.Parse(text)
		if table := into.Tables[name]; err == nil && table != nil {
			table.Bindings = append(table.Bindings, snapshot.Binding{})
			err = decode(body, &table.Bindings[len(table.Bindings)-1])
		}
		return err
	})
}

func decodeIfPresent(text sql.NullString, into any) error {
	if !text.Valid {
		return nil
	}
	return decode(text.String, into)
}

// Environment finds a stored environment, or gives nil.
func (c *Contents) Environment(name string) *Environment {
	for _, env := range c.Environments {
		if env.Name == name {
			return env
		}
	}
	return nil
}

// Deployed gives the snapshots of an environment that was read, or nil.
func (c *Contents) Deployed(name string) *snapshot.Environment {
	if env := c.Environment(name); env != nil {
		return env.Deployed
	}
	return nil
}

// Expired reports whether the environment's time is up.
func (e *Environment) Expired(now time.Time) bool {
	return !e.Expires.IsZero() && !e.Expires.After(now)
}

// Moved reports whether anything was written since the contents were read.
func (s *Store) Moved(ctx context.Context, seen *Contents) (moved bool, err error) {
	err = s.read(ctx, func(c conn) error {
		m, err := c.meta("meta")
		moved = m.turn != seen.turn
		return err
	})
	return moved, err
}
