package reliability

import (
	"bufio"
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/weftsql/weft"
	"github.com/weftsql/weft/internal/state"
)

// paused does work with a project that stops before the first statement with the text. It returns when it has stopped;
// resume lets it go on, and gives its error.
func (w *world) paused(dir, before string, work func(*weft.Project) error) (resume func() error) {
	w.Helper()
	reached, released, done := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	stop := sync.OnceFunc(func() {
		close(reached)
		<-released
	})
	p := w.open(dir, weft.Options{Intercept: func(_ context.Context, statement string, send func() error) error {
		if strings.Contains(statement, before) {
			stop()
		}
		return send()
	}})
	go func() { done <- work(p) }()
	select {
	case <-reached:
	case err := <-done:
		w.Fatalf("no statement has %q; the error is %v", before, err)
	}
	resume = sync.OnceValue(func() error {
		close(released)
		return <-done
	})
	w.Cleanup(func() { _ = resume() }) // a test that cares has asked
	return resume
}

// waiting does work with a project that must wait for a command, and returns when it says so.
func (w *world) waiting(dir, command string, work func(*weft.Project) error) <-chan error {
	w.Helper()
	reasons, done := make(chan string, 1), make(chan error, 1)
	p := w.open(dir, weft.Options{Events: waits(reasons)})
	go func() { done <- work(p) }()
	select {
	case reason := <-reasons:
		w.refused(errors.New(reason), "`"+command+"`", state.Self().User, state.Self().Host)
	case err := <-done:
		w.Fatalf("it did not wait; the error is %v", err)
	}
	return done
}

// anHourOn is a clock by which all leases have expired.
func anHourOn() time.Time { return time.Now().Add(time.Hour) }

// deployedFor2Days gives the folder of the first version, which is in production.
func (w *world) deployedFor2Days() string {
	w.workers = 1
	w.fillSource(4)
	dir := w.checkout(versioned(1))
	w.deploy(w.open(dir, weft.Options{}), "prod", 2)
	return dir
}

func TestSecondCommandWaits(t *testing.T) {
	each(t, together, func(w *world) {
		dir, runFor4 := w.deployedFor2Days(), func(p *weft.Project) error { return run(w.Context(), p, 4) }
		resume := w.paused(dir, "m__log__", runFor4)
		second := w.waiting(dir, "run prod", runFor4)
		w.must(errors.Join(resume(), <-second))
		w.expectOnce(4)
	})
}

func TestPatienceEnds(t *testing.T) {
	w := newWorld(t, together[0])
	w.paused(w.deployedFor2Days(), "m__log__", func(p *weft.Project) error { return run(w.Context(), p, 4) })
	w.settings = "run: {environment_check_max_wait: 1}"
	w.refused(run(w.Context(), w.project(nil), 4), "another command is at work", "`run prod`")
}

func TestExpiredLeaseIsTakenOver(t *testing.T) {
	each(t, []layout{{"postgres", ""}, {"mysql", ""}, {"postgres", "mysql"}}, func(w *world) {
		dir := w.deployedFor2Days()
		resume := w.paused(dir, "m__daily__", func(p *weft.Project) error { return run(w.Context(), p, 3) })
		w.must(run(w.Context(), w.open(dir, weft.Options{Now: anHourOn}), 4))
		w.refused(resume(), state.ErrLeaseLost.Error())
		w.expectOnce(4)
		w.expect("SELECT COUNT(*) FROM m.daily", "8")
	})
}

// The old holder believes that the table is new, and would replace it with one of fewer days.
func TestOldHolderCannotReplaceATable(t *testing.T) {
	each(t, []layout{{"postgres", ""}, postgresApart}, func(w *world) {
		w.fillSource(4)
		dir := w.checkout(files{"models/daily.sql": versioned(1)["models/daily.sql"]})
		resume := w.paused(dir, "m__daily__", func(p *weft.Project) error { return deploy(w.Context(), p, weft.PlanOptions{Times: after(1)}) })
		w.deploy(w.open(dir, weft.Options{Now: anHourOn}), "prod", 4)
		w.refused(resume(), state.ErrLeaseLost.Error())
		w.expect("SELECT COUNT(*) FROM m.daily", "8")
	})
}

func TestOldHolderCannotSwitchViews(t *testing.T) {
	each(t, []layout{{"postgres", ""}, postgresApart}, func(w *world) {
		resume := w.paused(w.checkout(numbers("1 AS a")), "relkind = 'v'", func(p *weft.Project) error {
			return deploy(w.Context(), p, weft.PlanOptions{Times: after(1)})
		})
		w.deploy(w.open(w.checkout(numbers("2 AS a")), weft.Options{Now: anHourOn}), "prod", 1)
		w.refused(resume(), state.ErrLeaseLost.Error())
		w.expect("SELECT a FROM m.numbers", "2")
	})
}

func TestJanitorSparesARunningPlan(t *testing.T) {
	each(t, together, func(w *world) {
		dir := w.deployedFor2Days()
		w.deploy(w.project(edited(edited(versioned(1), "models/sums.sql", "1 AS", "2 AS"), "models/daily.sql", "1 AS", "2 AS")), "prod", 2)
		// No environment uses the first tables, to which this plan goes back.
		resume := w.paused(dir, "m__sums__", func(p *weft.Project) error {
			return deploy(w.Context(), p, weft.PlanOptions{Times: after(3), Run: true})
		})
		janitor := w.waiting(dir, "plan prod", func(p *weft.Project) error { return p.Janitor(w.Context(), true) })
		w.must(errors.Join(resume(), <-janitor))
		w.expectOnce(3)
		w.expect("SELECT * FROM m.report", "1|306")

		// The other way round, a plan that counted on tables builds them again.
		p := w.project(edited(versioned(1), "models/sums.sql", "1 AS", "3 AS"))
		w.deploy(p, "dev", 3)
		plan, err := p.Plan(w.Context(), weft.PlanOptions{Times: after(3)})
		w.must(errors.Join(err, p.Invalidate(w.Context(), "dev", true), p.Janitor(w.Context(), true), p.Apply(w.Context(), plan)))
		w.expectOnce(3)
		w.healthy(p)
	})
}

func TestInterrupt(t *testing.T) {
	endless := map[string]struct{ query, running string }{
		"duckdb":   {"COUNT(*) AS a FROM range(4242000000000) AS r (i) WHERE hash(i) = 0", ""},
		"postgres": {"1 AS a FROM pg_sleep(4242)", "SELECT 1 FROM pg_stat_activity WHERE state = 'active' AND query LIKE '%4242%' AND pid <> pg_backend_pid()"},
		"mysql":    {"SLEEP(4242) AS a", "SELECT 1 FROM information_schema.processlist WHERE info LIKE '%4242%' AND state = 'User sleep'"},
	}
	each(t, together, func(w *world) {
		statement := endless[w.warehouse]
		cmd := w.command(w.checkout(numbers(statement.query)), "plan", "--auto-apply", "--log-to-stdout")
		out, err := cmd.StdoutPipe()
		w.must(errors.Join(err, cmd.Start()))
		lines := bufio.NewScanner(out)
		for lines.Scan() && !strings.Contains(lines.Text(), "(4242") {
		}
		w.await(statement.running, 1)
		w.must(cmd.Process.Signal(os.Interrupt))
		for lines.Scan() {
		}
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
			w.Fatalf("it ends with %v", err)
		}
		w.await(statement.running, 0)
		p := w.project(numbers("1 AS a"))
		w.healthy(p)
		w.deploy(p, "prod", 1)
	})
}

// await asks a query, if there is one, until it has so many rows.
func (w *world) await(query string, rows int) {
	w.Helper()
	for deadline := time.Now().Add(time.Minute); query != "" && len(w.sql(query)) != rows; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatalf("%s never has %d rows", query, rows)
		}
	}
}
