package reliability

import (
	"context"
	"flag"
	"fmt"
	"sync"
	"testing"
	"time"
)

var rounds = flag.Int("rounds", 3, "how many rounds of four commands at once")

// pair has two views that tell their version. One changes its columns, so PostgreSQL must drop it to switch it.
func pair(version int) files {
	return files{
		"models/log.sql":  appending(""),
		"models/sums.sql": adding(""),
		"models/one.sql":  fmt.Sprintf("MODEL (name m.one, kind FULL); SELECT %d AS version, COUNT(*) AS events FROM m.log", version),
		"models/two.sql":  fmt.Sprintf("MODEL (name m.two, kind FULL); SELECT 0 AS only_in_%d, %[1]d AS version", version),
	}
}

func TestFourCommandsAtOnce(t *testing.T) {
	each(t, []layout{{"postgres", ""}, postgresApart}, func(w *world) {
		w.fillSource(*rounds + 1)
		plan := func(version int, environment string, days int) []string {
			return []string{w.checkout(pair(version)), "plan", environment, "--auto-apply", "--execution-time", after(days).ExecutionTime}
		}
		// The first four also race to create the state.
		w.race(plan(0, "prod", 1), plan(0, "prod", 1), plan(1, "prod", 1), plan(1, "dev", 1))
		p := w.project(pair(0))
		w.deploy(p, "prod", 1)
		stop := w.readJoined()
		for round := 1; round <= *rounds; round++ {
			days := round + 1
			run := []string{w.checkout(nil), "run", "--execution-time", after(days).ExecutionTime}
			w.race(plan(2*round, "prod", days), run, plan(2*round+1, []string{"prod", "dev"}[round%2], days), run)
			w.expectOnce(days)
			w.expect("SELECT version / 2, events FROM m.one", fmt.Sprint(round, "|", 2*days))
			w.healthy(p)
		}
		w.Logf("%d rounds, %d reads", *rounds, stop())
	})
}

// race starts commands, each a folder and arguments, at once. All must succeed.
func (w *world) race(commands ...[]string) {
	outputs, errs := make([][]byte, len(commands)), make([]error, len(commands))
	var running sync.WaitGroup
	for i, command := range commands {
		cmd := w.command(command[0], command[1:]...)
		running.Go(func() { outputs[i], errs[i] = cmd.CombinedOutput() })
	}
	running.Wait()
	for i, err := range errs {
		if err != nil {
			w.Fatalf("%v: %v\n%s", commands[i][1:], err, outputs[i])
		}
	}
}

// readJoined joins the pair's views, in both orders, until it is stopped. That gives the number of reads.
func (w *world) readJoined() (stop func() int) {
	p, reads := w.project(nil), 0
	ctx, cancel := context.WithCancel(w.Context())
	var reading sync.WaitGroup
	reading.Go(func() {
		for ; ctx.Err() == nil; reads++ {
			from := []string{"m.one, m.two", "m.two, m.one"}[reads%2]
			rows, err := p.Fetch(ctx, "SELECT 1 FROM "+from+" WHERE one.version = two.version", 0)
			if ctx.Err() == nil && (err != nil || len(rows.Cells) != 1) {
				w.Errorf("a reader of two views got %v and the error %v", rows, err)
				return
			}
			time.Sleep(time.Millisecond)
		}
	})
	stop = func() int {
		cancel()
		reading.Wait()
		return reads
	}
	w.Cleanup(func() { stop() })
	return stop
}
