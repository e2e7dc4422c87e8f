package state

import (
	"cmp"
	"context"
	"fmt"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/interval"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/internal/snapshot"
)

// A warehouse keeps two things itself, wherever the state is: which state manages it, and the last batch of each
// table that must not be loaded twice.
const (
	ownerTable   = "managed_by"
	markersTable = "last_batches"
)

// in runs statements on the tables in a warehouse's own schema.
func (s *Store) in(ctx context.Context, session *engine.Session) conn {
	return conn{&Store{Engine: session.Engine(), Schema: s.Schema}, ctx, session}
}

// CheckOwner refuses a warehouse that another state manages, and reports whether this one already does.
func (s *Store) CheckOwner(ctx context.Context, session *engine.Session, seen *Contents) (owned bool, err error) {
	var owner string
	err = s.in(ctx, session).query("SELECT owner FROM {"+ownerTable+"}", nil, func(scan scanner) error { return scan(&owner) })
	if err != nil && !session.Engine().MissingRelation(err) {
		return false, err
	}
	if owner == "" || owner == seen.Owner {
		return owner != "", nil
	}
	this := "this state is " + seen.Owner
	if seen.Owner == "" {
		this = "this state is empty"
	}
	return false, fmt.Errorf("the warehouse is managed by the state %s, and %s, so nothing was changed: point state_connection at that state, or bring it here with `weft state export` and `weft state import`", owner, this)
}

// TakeOwnership records in a warehouse that this state manages it.
func (l *Lease) TakeOwnership(ctx context.Context, session *engine.Session) error {
	s := l.store
	c := s.in(ctx, session)
	if err := c.createOwn("", ownerTable, "id INTEGER PRIMARY KEY, owner "+c.Engine.Traits().KeyType); err != nil {
		return err
	}
	if err := c.do("INSERT INTO {"+ownerTable+"} VALUES (1, ?)", l.owner); err != nil {
		if owned, refusal := s.CheckOwner(ctx, session, &Contents{Owner: l.owner}); owned || refusal != nil {
			return refusal
		}
		return err
	}
	return nil
}

// createOwn tries twice, as another command may create the table at the same moment.
func (c conn) createOwn(catalog, table, columns string) error {
	if err := c.session.CreateSchemas(c.ctx, []relation.Name{{Catalog: catalog, Schema: c.Schema}}); err != nil {
		return err
	}
	statement := "CREATE TABLE IF NOT EXISTS " + c.Engine.Quote(relation.Name{Catalog: catalog, Schema: c.Schema, Table: table}) + " (" + columns + ")"
	if _, err := c.session.Exec(c.ctx, statement); err == nil {
		return nil
	}
	_, err := c.session.Exec(c.ctx, statement)
	return err
}

// Disown drops what a warehouse keeps for the state, in the given catalogs and the default one.
func (s *Store) Disown(ctx context.Context, session *engine.Session, catalogs []string) error {
	for _, catalog := range append(catalogs, "") {
		err := cmp.Or(
			session.Drop(ctx, relation.Name{Catalog: catalog, Schema: s.Schema, Table: markersTable}, engine.Table),
			session.Drop(ctx, relation.Name{Catalog: catalog, Schema: s.Schema, Table: ownerTable}, engine.Table),
			session.DropSchemaIfEmpty(ctx, relation.Name{Catalog: catalog, Schema: s.Schema}),
		)
		if err != nil {
			return err
		}
	}
	return nil
}

// Marker is committed with a batch's rows where its ledger cannot be, so that a retry can tell whether it landed.
type Marker struct {
	Life   int64          `json:"life"`
	Serial int64          `json:"serial"` // of the ledger that records it
	Batch  interval.Range `json:"batch"`

	stored string
}

// Unrecorded reports whether the batch landed and the ledger has not heard of it.
func (m Marker) Unrecorded(ledger snapshot.Ledger) bool {
	return m.Life == ledger.Life && m.Serial > ledger.Serial
}

func (s *Store) markers(session *engine.Session, catalog string) string {
	return session.Engine().Quote(relation.Name{Catalog: catalog, Schema: s.Schema, Table: markersTable})
}

// PrepareMarkers makes the table of markers in a catalog.
func (s *Store) PrepareMarkers(ctx context.Context, session *engine.Session, catalog string) error {
	traits := session.Engine().Traits()
	return s.in(ctx, session).createOwn(catalog, markersTable, "name "+traits.KeyType+" PRIMARY KEY, marker "+traits.TextType)
}

// Marker reads a table's marker, which is zero if it has none.
func (s *Store) Marker(ctx context.Context, session *engine.Session, table relation.Name) (marker Marker, err error) {
	query := "SELECT marker FROM " + s.markers(session, table.Catalog) + " WHERE name = ?"
	err = session.Query(ctx, query, []any{table.String()}, func(scan scanner) error {
		if err := scan(&marker.stored); err != nil {
			return err
		}
		return decode(marker.stored, &marker)
	})
	return marker, err
}

// Mark replaces a table's marker inside the batch's transaction. It fails if another command has done so first.
func (s *Store) Mark(ctx context.Context, session *engine.Session, table relation.Name, last, next Marker) (Marker, error) {
	next.stored = encode(next)
	markers := s.markers(session, table.Catalog)
	if last.stored == "" {
		_, err := session.Exec(ctx, "INSERT INTO "+markers+" VALUES (?, ?)", table.String(), next.stored)
		return next, err
	}
	replaced, err := session.Exec(ctx, "UPDATE "+markers+" SET marker = ? WHERE name = ? AND marker = ?", next.stored, table.String(), last.stored)
	if err == nil && replaced == 0 {
		err = fmt.Errorf("the last batch of %s: %w", table, ErrMoved)
	}
	return next, err
}
