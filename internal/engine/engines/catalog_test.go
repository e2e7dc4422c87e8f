package engines_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/engine/enginetest"
	"github.com/weftsql/weft/internal/relation"
)

func all(relation.Name) bool { return true }

func TestSchemasAndRelations(t *testing.T) {
	enginetest.EachSession(t, func(t *testing.T, s *engine.Session) {
		e, ctx := s.Engine(), t.Context()
		// On DuckDB the catalog is called test too.
		odd, plain := relation.Name{Schema: "Odd 'one'"}, relation.Name{Schema: "test"}
		table, view := relation.Name{Schema: odd.Schema, Table: "T"}, relation.Name{Schema: plain.Schema, Table: "v"}
		must(t, s.CreateSchemas(ctx, []relation.Name{odd, plain, odd}))
		must(t, s.CreateSchemas(ctx, []relation.Name{odd}))
		exec(t, s, "CREATE TABLE "+e.Quote(table)+" (n INT)")
		must(t, s.Switch(ctx, []engine.View{{Name: view, Target: table}}, nil, all))

		must(t, s.DropSchemaIfEmpty(ctx, odd))
		found, err := s.Relations(ctx, []relation.Name{odd, plain, {Schema: "absent"}})
		must(t, err)
		if want := (map[relation.Name]engine.RelationType{e.Fold(table): engine.Table, view: engine.PlainView}); !maps.Equal(found, want) {
			t.Fatalf("got %v, want %v", found, want)
		}
		if !e.Traits().LateBinding && e.Traits().TransactionalDDL {
			refused(t, s.Drop(ctx, table, engine.Table), "test.v")
		}
		for range 2 {
			must(t, s.Drop(ctx, view, engine.PlainView))
			must(t, s.Drop(ctx, table, engine.Table))
			if _, err := s.Columns(ctx, table); !e.MissingRelation(err) {
				t.Fatalf("got %v, want a missing relation", err)
			}
			must(t, s.DropSchemaIfEmpty(ctx, odd))
		}
		if err := s.Script(ctx, "CREATE TABLE "+e.Quote(table)+" (n INT)"); !e.MissingRelation(err) {
			t.Fatalf("got %v, want a missing schema", err)
		}
		if _, err := s.Describe(ctx, "SELECT nowhere.n"); err == nil || e.MissingRelation(err) {
			t.Fatalf("got %v for a missing alias", err)
		}
	})
}

func TestSchemasCanBeCreatedAtOnce(t *testing.T) {
	enginetest.Each(t, func(t *testing.T, database enginetest.Database) {
		schemas := []relation.Name{{Schema: "a"}, {Schema: "b"}, {Schema: "c"}}
		e := database.Open(t, engine.Options{})
		var group errgroup.Group
		for range 4 {
			own := e
			if !e.Traits().Exclusive {
				own = database.Open(t, engine.Options{})
			}
			group.Go(func() error {
				return own.Session(t.Context(), func(s *engine.Session) error { return s.CreateSchemas(t.Context(), schemas) })
			})
		}
		must(t, group.Wait())
	})
}

func TestSwitch(t *testing.T) {
	enginetest.EachSession(t, func(t *testing.T, s *engine.Session) {
		ctx := t.Context()
		prepare(t, s)
		exec(t, s, "CREATE TABLE w.one AS SELECT 1 AS a", "CREATE TABLE w.two AS SELECT 2 AS a, 3 AS b", "CREATE TABLE w.three AS SELECT 'x' AS b")
		must(t, s.Switch(ctx, []engine.View{{Name: in("gone"), Target: in("one")}}, nil, all))
		for _, c := range [][2]string{{"one", "1"}, {"two", "2|3"}, {"three", "x"}, {"three", "x"}} {
			must(t, s.Switch(ctx, []engine.View{{Name: in("v"), Target: in(c[0])}}, []relation.Name{in("gone")}, all))
			expect(t, s, "SELECT * FROM w.v", c[1])
		}
		if _, err := s.Columns(ctx, in("gone")); !s.Engine().MissingRelation(err) {
			t.Fatalf("got %v from a dropped view", err)
		}
		if s.Switch(ctx, []engine.View{{Name: in("one"), Target: in("two")}}, nil, all) == nil {
			t.Fatal("a view replaced a table")
		}
		if s.Engine().Traits().TransactionalDDL {
			refused(t, s.Transaction(ctx, func() error {
				return errors.Join(s.Switch(ctx, []engine.View{{Name: in("v"), Target: in("one")}}, nil, all), errors.New("undone"))
			}), "undone")
			expect(t, s, "SELECT * FROM w.v", "x")
		}
	})
}

func TestSwitchKeepsGrants(t *testing.T) {
	for name, c := range map[string]struct{ user, granted string }{
		"postgres": {"pg_monitor", "SELECT COUNT(*) FROM information_schema.table_privileges WHERE table_name = 'v' AND grantee = 'pg_monitor'"},
		"mysql":    {"weft@%", "SELECT COUNT(*) FROM information_schema.table_privileges WHERE table_name = 'v'"},
	} {
		t.Run(name, func(t *testing.T) {
			enginetest.New(t, name).Session(t, func(s *engine.Session) {
				prepare(t, s)
				exec(t, s, "CREATE TABLE w.other (m DATE)")
				grant := func(privilege string) error {
					return s.Switch(t.Context(), []engine.View{{Name: in("v"), Target: in("t"), Grants: map[string][]string{privilege: {c.user}}}}, nil, all)
				}
				refused(t, grant("select ON w.t TO x; --"), "not a privilege")
				must(t, grant("select"))
				must(t, s.Switch(t.Context(), []engine.View{{Name: in("v"), Target: in("other")}}, nil, all))
				expect(t, s, c.granted, "1")
			})
		})
	}
}

func TestPostgresSwitchMindsOtherViews(t *testing.T) {
	enginetest.New(t, "postgres").Session(t, func(s *engine.Session) {
		prepare(t, s)
		exec(t, s, "CREATE TABLE w.wider AS SELECT 1 AS n, 2 AS m", "CREATE TABLE w.reordered AS SELECT 3 AS m, 4 AS n")
		point := func(view engine.View, ours func(relation.Name) bool) error {
			view.Name = in("v")
			return s.Switch(t.Context(), []engine.View{view}, nil, ours)
		}
		must(t, point(engine.View{Target: in("t"), Comment: "old", ColumnComments: map[string]string{"n": "old"}}, nil))
		exec(t, s, "CREATE VIEW w.report AS SELECT n FROM w.v")
		must(t, point(engine.View{Target: in("wider")}, nil))
		expect(t, s, "SELECT description FROM pg_description WHERE objoid = 'w.v'::regclass")

		refused(t, point(engine.View{Target: in("reordered")}, nil), "w.report")
		refused(t, s.Switch(t.Context(), nil, []relation.Name{in("v")}, nil), "w.report")
		expect(t, s, "SELECT * FROM w.report", "1")
		must(t, point(engine.View{Target: in("reordered")}, all))
		expect(t, s, "SELECT * FROM w.report", "4")
	})
}

func TestReadersNeverSeeASwitchHalfDone(t *testing.T) {
	for _, name := range []string{"duckdb", "postgres"} {
		t.Run(name, func(t *testing.T) {
			enginetest.New(t, name).Session(t, func(s *engine.Session) {
				prepare(t, s)
				exec(t, s, "CREATE TABLE w.v0 AS SELECT 0 AS n", "CREATE TABLE w.v1 AS SELECT 1 AS n", "CREATE TABLE w.v2 AS SELECT 0 AS extra, 2 AS n")
				promote := func(version int) {
					target := in(fmt.Sprint("v", version%3))
					must(t, s.Transaction(t.Context(), func() error {
						return s.Switch(t.Context(), []engine.View{{Name: in("a"), Target: target}, {Name: in("b"), Target: target}}, nil, all)
					}))
				}
				promote(0)
				reading, stop := context.WithCancel(t.Context())
				defer stop()
				var readers errgroup.Group
				for _, join := range []string{"w.a, w.b", "w.b, w.a"} {
					readers.Go(func() error {
						return s.Engine().Session(t.Context(), func(s *engine.Session) (err error) {
							for err == nil && reading.Err() == nil {
								err = s.Query(t.Context(), "SELECT 1 FROM "+join+" WHERE a.n <> b.n", nil, func(func(...any) error) error {
									return errors.New("a reader saw old and new mixed")
								})
							}
							return err
						})
					})
				}
				for version := range 20 {
					promote(version)
				}
				stop()
				must(t, readers.Wait())
			})
		})
	}
}
