package engines_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/engine/enginetest"
	"github.com/weftsql/weft/internal/relation"
)

func TestMain(m *testing.M) { os.Exit(enginetest.Main(m)) }

var (
	exec   = enginetest.Exec
	expect = enginetest.Expect
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, word string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), word) {
		t.Fatalf("got %v, want an error with %q", err, word)
	}
}

func in(table string) relation.Name { return relation.Name{Schema: "w", Table: table} }

// prepare makes the schema w, with an empty table t.
func prepare(t *testing.T, s *engine.Session) {
	t.Helper()
	must(t, s.CreateSchemas(t.Context(), []relation.Name{in("")}))
	exec(t, s, "CREATE TABLE w.t (n INT)")
}

func TestArgumentsAndLiteralsStayText(t *testing.T) {
	const hostile = `it's "a"; \ ? $1 %s 🧵\`
	enginetest.EachSession(t, func(t *testing.T, s *engine.Session) {
		e := s.Engine()
		prepare(t, s)
		column := e.QuoteColumn("why?")
		exec(t, s, "CREATE TABLE w.notes (id "+e.Traits().KeyType+" PRIMARY KEY, "+column+" "+e.Traits().TextType+")")
		_, err := s.Exec(t.Context(), "INSERT INTO w.notes (id, "+column+") VALUES ('a', "+e.Literal(hostile)+"), (?, ?)", "A", hostile)
		must(t, err)
		expect(t, s, "SELECT "+column+" FROM w.notes", hostile, hostile)

		matched, err := s.Exec(t.Context(), "UPDATE w.notes SET "+column+" = ? WHERE id = ?", hostile, "a")
		if err != nil || matched != 1 {
			t.Fatalf("an update that changes nothing matched %d rows: %v", matched, err)
		}
	})
}

func TestFetch(t *testing.T) {
	enginetest.EachSession(t, func(t *testing.T, s *engine.Session) {
		prepare(t, s)
		_, err := s.Fetch(t.Context(), "INSERT INTO w.t VALUES (1), (2), (3);", 0)
		must(t, err)
		expect(t, s, "SELECT CAST(1.5 AS DECIMAL(4, 2)), DATE '2024-01-02', NULL, '' -- a comment", "1.50|2024-01-02|NULL|")
		for limit, more := range map[int]bool{2: true, 3: false} {
			rows, err := s.Fetch(t.Context(), "SELECT n, n FROM w.t ORDER BY 1 DESC;\n", limit)
			must(t, err)
			if len(rows.Cells) != limit || rows.More != more || *rows.Cells[0][1] != "3" || rows.Columns[1].Name != "n" {
				t.Errorf("limit %d: got %+v", limit, rows)
			}
		}
	})
}

func TestConnectionsAreInUTC(t *testing.T) {
	enginetest.EachSession(t, func(t *testing.T, s *engine.Session) {
		query := "SELECT CAST(to_timestamp(86400) AS TIMESTAMP)"
		if s.Engine().Traits().Name == "mysql" {
			query = "SELECT FROM_UNIXTIME(86400)"
		}
		expect(t, s, query, "1970-01-02 00:00:00")
	})
}

func TestTransactions(t *testing.T) {
	enginetest.EachSession(t, func(t *testing.T, s *engine.Session) {
		prepare(t, s)
		insert := func(ctx context.Context, n int, then func() error) error {
			return s.Transaction(ctx, func() error {
				if _, err := s.Exec(ctx, "INSERT INTO w.t VALUES (?)", n); err != nil {
					return err
				}
				return then()
			})
		}
		done := func() error { return nil }
		must(t, insert(t.Context(), 1, func() error {
			return s.Engine().Session(t.Context(), func(other *engine.Session) error {
				expect(t, other, "SELECT * FROM w.t")
				return nil
			})
		}))

		refused(t, insert(t.Context(), 2, func() error {
			must(t, insert(t.Context(), 3, done))
			return errors.New("the outer one fails")
		}), "outer")

		refused(t, insert(t.Context(), 4, func() error {
			_, _ = s.Exec(t.Context(), "SELECT * FROM w.overlooked")
			return nil
		}), "overlooked")

		ctx, cancel := context.WithCancel(t.Context())
		refused(t, insert(ctx, 5, func() error {
			cancel()
			return nil
		}), "canceled")

		must(t, insert(t.Context(), 6, done))
		expect(t, s, "SELECT * FROM w.t ORDER BY 1", "1", "6")
	})
}

func TestEachRoundTripOfATransactionMayFail(t *testing.T) {
	enginetest.Each(t, func(t *testing.T, database enginetest.Database) {
		var failing []string
		var afterEffect bool
		injected := errors.New("injected")
		e := database.Open(t, engine.Options{Intercept: func(_ context.Context, statement string, send func() error) error {
			if len(failing) == 0 || !strings.HasPrefix(statement, failing[0]) {
				return send()
			}
			if failing = failing[1:]; afterEffect {
				return errors.Join(injected, send())
			}
			return injected
		}})
		must(t, e.Session(t.Context(), func(s *engine.Session) error {
			prepare(t, s)
			for _, statements := range [][]string{{"BEGIN"}, {"INSERT"}, {"INSERT", "ROLLBACK"}, {"COMMIT"}} {
				for _, afterEffect = range []bool{false, true} {
					failing = statements
					err := s.Transaction(t.Context(), func() error { return s.Script(t.Context(), "INSERT INTO w.t VALUES (1)") })
					landed := statements[0] == "COMMIT" && afterEffect
					if !errors.Is(err, injected) || errors.Is(err, engine.ErrCommitUnknown) != landed {
						t.Fatalf("%v, after its effect %v: %v", statements, afterEffect, err)
					}
					expect(t, s, "SELECT COUNT(*) FROM w.t", map[bool]string{false: "0", true: "1"}[landed])
				}
			}
			return nil
		}))
	})
}

func TestCancellationStopsTheStatement(t *testing.T) {
	slow := map[string][2]string{
		"duckdb":   {"SELECT max(hash(i)) FROM range(1000000000000) AS r(i)", "SELECT 0"},
		"postgres": {"SELECT pg_sleep(600)", "SELECT COUNT(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"},
		"mysql":    {"SELECT BENCHMARK(1e12, SHA2('a', 256))", "SELECT COUNT(*) FROM information_schema.processlist WHERE info LIKE 'SELECT BENCH%' AND command <> 'Killed'"},
	}
	enginetest.EachSession(t, func(t *testing.T, s *engine.Session) {
		prepare(t, s)
		statements := slow[s.Engine().Traits().Name]
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		err := s.Transaction(ctx, func() error {
			exec(t, s, "INSERT INTO w.t VALUES (1)")
			time.AfterFunc(200*time.Millisecond, cancel)
			return s.Script(ctx, statements[0])
		})
		if !errors.Is(err, context.Canceled) || s.Engine().Transient(err) {
			t.Fatalf("got %v", err)
		}
		expect(t, s, statements[1], "0")
		expect(t, s, "SELECT * FROM w.t")
	})
}

func TestLostConnectionIsRetried(t *testing.T) {
	for name, hangUp := range map[string]string{"postgres": "SELECT pg_terminate_backend(pg_backend_pid())", "mysql": "KILL CONNECTION_ID()"} {
		t.Run(name, func(t *testing.T) {
			attempts := 0
			err := enginetest.New(t, name).Open(t, engine.Options{}).Retry(t.Context(), func(s *engine.Session) error {
				if attempts++; attempts > 2 {
					return nil
				}
				err := s.Script(t.Context(), hangUp)
				if attempts == 2 {
					err = s.Script(t.Context(), "SELECT 1")
				}
				return err
			})
			if err != nil || attempts != 3 {
				t.Fatalf("%d attempts: %v", attempts, err)
			}
		})
	}
}

func TestConflictIsTransient(t *testing.T) {
	enginetest.EachSession(t, func(t *testing.T, s *engine.Session) {
		e := s.Engine()
		prepare(t, s)
		exec(t, s, "CREATE TABLE w.u (n INT)", "INSERT INTO w.t VALUES (0)", "INSERT INTO w.u VALUES (0)")
		ready, results := [2]chan bool{make(chan bool), make(chan bool)}, make(chan error)
		tables := [2]string{"w.t", "w.u"}
		for i := range 2 {
			go func() {
				results <- e.Session(t.Context(), func(s *engine.Session) error {
					return s.Transaction(t.Context(), func() error {
						err := s.Script(t.Context(), fmt.Sprintf("UPDATE %s SET n = n + 1", tables[i]))
						close(ready[i])
						<-ready[1-i]
						return errors.Join(err, s.Script(t.Context(), fmt.Sprintf("UPDATE %s SET n = n + 1", tables[1-i])))
					})
				})
			}()
		}
		if err := errors.Join(<-results, <-results); !e.Transient(err) {
			t.Fatalf("got %v, want a transient error", err)
		}
	})
}
