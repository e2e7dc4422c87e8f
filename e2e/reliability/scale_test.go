package reliability

import (
	"context"
	"flag"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weftsql/weft"
)

var (
	promoted     = flag.Int("promoted", 40, "how many models to promote on PostgreSQL")
	models       = flag.Int("models", 60, "how many models the larger project has whose round trips are counted")
	environments = flag.Int("environments", 5, "how many old environments it has")
)

// many gives one table, and views that tell its version. Each version has other columns.
func many(count, version int) files {
	project := files{"models/0.sql": fmt.Sprintf("MODEL (name m.n0, kind FULL); SELECT 0 AS only_in_%d, %[1]d AS version", version)}
	for i := 1; i < count; i++ {
		project[fmt.Sprintf("models/%d.sql", i)] = fmt.Sprintf("MODEL (name m.n%d, kind VIEW); SELECT * FROM m.n0", i)
	}
	return project
}

func TestLargePromotion(t *testing.T) {
	w := newWorld(t, layout{"postgres", ""})
	for version := 1; version <= 2; version++ {
		p, began := w.project(many(*promoted, version)), time.Now()
		w.deploy(p, "prod", 1)
		w.Logf("version %d of %d models took %s", version, *promoted, time.Since(began))
		w.expect(fmt.Sprintf("SELECT COUNT(*) FROM pg_attribute JOIN pg_class AS c ON c.oid = attrelid"+
			" WHERE relnamespace = 'm'::regnamespace AND attname = 'only_in_%d'", version), fmt.Sprint(*promoted))
		w.expect(fmt.Sprint("SELECT version FROM m.n", *promoted-1), fmt.Sprint(version))
		w.must(p.Janitor(w.Context(), true))
		w.expect("SELECT COUNT(*) FROM pg_class WHERE relnamespace = 'weft__m'::regnamespace", fmt.Sprint(*promoted))
	}
}

func TestIdleRoundTrips(t *testing.T) {
	w := newWorld(t, layout{"duckdb", "postgres"})
	count := func(project files) (trips [2]int64) {
		var sent atomic.Int64
		p := w.open(w.checkout(project), weft.Options{Intercept: func(_ context.Context, _ string, send func() error) error {
			sent.Add(1)
			return send()
		}})
		w.unchanged(p, "prod", 1)
		trips[0] = sent.Swap(0)
		w.must(run(w.Context(), p, 1))
		trips[1] = sent.Load()
		return trips
	}
	small, large := many(min(100, *models/10), 1), many(*models, 1)
	w.deploy(w.project(small), "prod", 1)
	want := count(small)
	if w.Logf("a plan and a run make %v round trips", want); max(want[0], want[1]) > 10 {
		w.Fail()
	}
	p := w.project(edited(small, "models/1.sql", "*", "version"))
	for i := range *environments {
		w.deploy(p, fmt.Sprint("old", i), 1)
	}
	withOld := count(small)
	w.deploy(w.project(large), "prod", 1)
	if got := count(large); got != want || withOld != want {
		w.Fatalf("they make %v with %d old environments, and %v with %d models", withOld, *environments, got, *models)
	}
}
