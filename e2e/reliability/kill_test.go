package reliability

import (
	"bufio"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/weftsql/weft"
)

var kills = flag.Int("kills", 4, "how many commands to kill in each layout")

// TestKilledAtRandom counts a command's progress in lines of its log, which unlike time does not depend on the machine.
func TestKilledAtRandom(t *testing.T) {
	each(t, []layout{{"duckdb", ""}, postgresApart}, func(w *world) {
		s, random := newStage(w, weft.Options{}), rand.New(rand.NewPCG(1, 2))
		lines, killed := map[string]int{}, 0
		s.play(story(), func(scene scene) string {
			lines[scene.name], _ = s.kill(scene, -1, 0)
			return "undisturbed"
		})
		for killed < *kills {
			s.play(story(), func(scene scene) string {
				line := 1 + random.IntN(lines[scene.name])
				how := fmt.Sprintf("killed after line %d of %d", line, lines[scene.name])
				if _, died := s.kill(scene, line, time.Duration(random.IntN(2000))*time.Microsecond); died {
					killed++
				}
				s.expectWhole(scene.name + ", " + how)
				return how
			})
		}
		w.Logf("%d kills", killed)
	})
}

// kill runs the scene as a process, and kills it a while after it has printed so many lines.
func (s *stage) kill(scene scene, line int, while time.Duration) (printed int, died bool) {
	if s.warehouse == "duckdb" {
		s.disconnect()
		s.must(s.projects[1].Close())
		s.must(s.projects[2].Close())
	}
	cmd := s.command(s.dirs[scene.version], append(scene.args, "--log-to-stdout")...)
	out, err := cmd.StdoutPipe()
	s.must(err)
	cmd.Stderr = cmd.Stdout
	s.must(cmd.Start())
	scanner, last := bufio.NewScanner(out), ""
	for scanner.Scan() {
		last = scanner.Text()
		if printed++; printed == line {
			time.Sleep(while)
			s.must(cmd.Process.Kill())
		}
	}
	if err := cmd.Wait(); err != nil && cmd.ProcessState.Exited() {
		s.Fatalf("the %s failed by itself: %s", scene.name, last)
	}
	return printed, !cmd.ProcessState.Exited()
}

// expectWhole checks that production has all of its views or none, and that they are of one version. It asks in one
// statement, as the server may still be carrying out the dead command's last.
func (s *stage) expectWhole(how string) {
	views := s.sql("SELECT table_name FROM information_schema.tables WHERE table_schema = 'm'")
	if len(views) == 0 {
		return
	}
	versions := s.sql("SELECT version FROM m.sums UNION SELECT version FROM m.daily UNION SELECT version FROM m.report")
	if !slices.Equal(views, []string{"daily", "log", "report", "sums"}) || len(versions) != 1 {
		s.Fatalf("the %s, leaves the views %q with the versions %q", how, views, versions)
	}
}
