package reliability

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weftsql/weft"
)

// versioned is a project in which every disturbance shows: two tables count a batch that lands twice, and two views
// tell their version. The second version also adds a column to a table that is kept.
func versioned(version int) files {
	column := fmt.Sprintf(", %d AS version", version)
	return files{
		"models/log.sql":  appending(strings.Repeat(", 7 AS extra", version-1)),
		"models/sums.sql": adding(column),
		"models/daily.sql": "MODEL (name m.daily, kind INCREMENTAL_BY_TIME_RANGE (time_column happened), audits (not_null(columns := (id))));" +
			"SELECT happened, id, amount" + column + ofBatch,
		"models/report.sql": "MODEL (name m.report, kind VIEW); SELECT version, SUM(amount) AS total FROM m.daily GROUP BY version",
	}
}

// scene is one command, as typed and as called.
type scene struct {
	name    string
	version int
	args    []string
	call    func(context.Context, *weft.Project) error
}

func planScene(name string, version int, environment string) scene {
	return scene{name, version, []string{"plan", environment, "--auto-apply", "--execution-time", after(2).ExecutionTime}, func(ctx context.Context, p *weft.Project) error {
		return deploy(ctx, p, weft.PlanOptions{Environment: environment, Times: after(2)})
	}}
}

// story is the commands that the tests disturb, in order.
func story() []scene {
	return []scene{
		planScene("first plan", 1, "prod"),
		planScene("second plan", 2, "prod"),
		{"run", 2, []string{"run", "--execution-time", after(4).ExecutionTime}, func(ctx context.Context, p *weft.Project) error { return run(ctx, p, 4) }},
		{"janitor", 2, []string{"janitor", "--ignore-ttl"}, func(ctx context.Context, p *weft.Project) error { return p.Janitor(ctx, true) }},
	}
}

// stage plays the story again and again in one world.
type stage struct {
	*world
	dirs     [3]string // by version
	projects [3]*weft.Project
	want     map[string][]string // what the undisturbed story leaves, by scene
}

func newStage(w *world, options weft.Options) *stage {
	w.fillSource(4)
	s := &stage{world: w, want: map[string][]string{}}
	for version := 1; version <= 2; version++ {
		s.dirs[version] = w.checkout(versioned(version))
		s.projects[version] = w.open(s.dirs[version], options)
	}
	return s
}

// play tells the story from an empty warehouse. Each scene is disturbed, repeated, and compared with the first telling.
func (s *stage) play(scenes []scene, disturb func(scene) (how string)) {
	s.Helper()
	s.must(s.projects[1].Destroy(s.Context()))
	for _, scene := range scenes {
		p := s.projects[scene.version]
		if scene.name == "janitor" {
			s.must(deploy(s.Context(), s.projects[1], weft.PlanOptions{Environment: "old", Times: after(1), AllowDestructive: []string{"m.log"}}))
			s.must(p.Invalidate(s.Context(), "old", false))
		}
		how := disturb(scene)
		if err := scene.call(s.Context(), p); err != nil {
			s.Fatalf("the %s, %s, cannot be repeated: %v", scene.name, how, err)
		}
		got := s.outcome(p, scene)
		if want, told := s.want[scene.name]; !told {
			s.want[scene.name] = got
			s.expectOnce(map[string]int{"first plan": 2, "second plan": 2, "run": 4, "janitor": 4}[scene.name])
		} else if !slices.Equal(got, want) {
			s.Fatalf("the %s, %s and repeated, leaves\n%q, want\n%q", scene.name, how, got, want)
		}
	}
}

// outcome is production's rows and its history, and after the janitor all that is in the warehouse.
func (s *stage) outcome(p *weft.Project, scene scene) (rows []string) {
	for _, view := range []string{"m.log", "m.sums", "m.daily", "m.report"} {
		rows = append(append(rows, view), s.sql("SELECT * FROM "+view)...)
	}
	history, err := p.History(s.Context(), "prod")
	s.must(err)
	if scene.name == "janitor" {
		rows = append(rows, s.sql("SELECT table_name FROM information_schema.tables WHERE table_schema IN ('m', 'm__old', 'weft__m')")...)
	}
	return append(rows, fmt.Sprint(len(history), " plans"))
}
