package state

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/engine/enginetest"
)

func TestMain(m *testing.M) { os.Exit(enginetest.Main(m)) }

func must(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

// upgradeWeft adds a format, in which the runs have another column and other rows. It gives the way back.
func upgradeWeft(t *testing.T) (downgrade func()) {
	released := migrations
	migrations = append(released[:len(released):len(released)], func(c conn) error {
		return errors.Join(c.do("ALTER TABLE {runs} ADD COLUMN IF NOT EXISTS cost BIGINT"), c.do("UPDATE {runs} SET body = REPLACE(body, 'original', 'migrated')"))
	})
	downgrade = func() { migrations = released }
	t.Cleanup(downgrade)
	return downgrade
}

func begin(t *testing.T, store *Store) *Lease {
	seen, err := store.Read(t.Context())
	must(t, err)
	_, lease, err := store.Begin(t.Context(), seen, Claim{Command: "plan"}, Opening{})
	must(t, err)
	return lease
}

// expectRun reads the state, which migrates it, and checks its one run.
func expectRun(t *testing.T, store *Store, command string) {
	t.Helper()
	_, err := store.Read(t.Context())
	must(t, err)
	if runs, err := store.Runs(t.Context(), time.Time{}); err != nil || len(runs) != 1 || runs[0].Command != command {
		t.Fatalf("got the runs %+v and the error %v, want one of %s", runs, err, command)
	}
}

func TestMigrationAndRollback(t *testing.T) {
	enginetest.Each(t, func(t *testing.T, database enginetest.Database) {
		ctx, failAfter := t.Context(), ""
		store := &Store{Schema: "weft", Now: time.Now, Engine: database.Open(t, engine.Options{Intercept: func(_ context.Context, statement string, send func() error) error {
			if err := send(); err != nil || failAfter == "" || !strings.Contains(statement, failAfter) {
				return err
			}
			return errors.New("injected")
		}})}
		refused := func(err error, words string) {
			if t.Helper(); err == nil || !strings.Contains(err.Error(), words) {
				t.Fatalf("got the error %v, want %q", err, words)
			}
		}
		rollback := func() error {
			_, err := store.Rollback(ctx)
			return err
		}
		lease := begin(t, store)
		refused(rollback(), "never been migrated")
		downgrade := upgradeWeft(t)
		refused(store.Migrate(ctx), "`plan`")
		must(t, lease.End(ctx, &Run{Command: "original", Started: time.Now()}))

		failAfter = "migrated"
		refused(store.Migrate(ctx), "injected")
		failAfter = ""
		expectRun(t, store, "migrated")

		failAfter = "SELECT * FROM " + store.table("runs"+backup)
		refused(rollback(), "injected")
		failAfter = ""
		must(t, rollback())
		downgrade()
		expectRun(t, store, "original")
		must(t, begin(t, store).End(ctx, &Run{Started: time.Now()}))
	})
}

func TestARunForgetsOldRuns(t *testing.T) {
	enginetest.Each(t, func(t *testing.T, database enginetest.Database) {
		store := &Store{Schema: "weft", Now: time.Now, Engine: database.Open(t, engine.Options{})}
		must(t, begin(t, store).End(t.Context(), &Run{Command: "old", Started: time.Now().Add(-runsKept - time.Hour)}))
		must(t, begin(t, store).End(t.Context(), &Run{Command: "new", Started: time.Now()}))
		expectRun(t, store, "new")
	})
}
