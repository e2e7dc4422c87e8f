package e2e

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/weftsql/weft"
	"github.com/weftsql/weft/internal/engine/enginetest"
)

func writeProject(t *testing.T, db enginetest.Database, dialect string, files map[string]string) (dir string) {
	dir = t.TempDir()
	writeFile(t, filepath.Join(dir, "config.yaml"),
		"gateways: {local: {connection: "+db.YAML+"}}\nmodel_defaults: {dialect: "+dialect+", start: '2024-01-01'}\n")
	for name, text := range files {
		writeFile(t, filepath.Join(dir, name), text)
	}
	return dir
}

func openProject(t *testing.T, dir string) *weft.Project {
	t.Helper()
	project, err := weft.Open(weft.Options{Dirs: []string{dir}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := project.Close(); err != nil {
			t.Error(err)
		}
	})
	return project
}

func deploy(t *testing.T, project *weft.Project, environment string) {
	t.Helper()
	plan, err := project.Plan(t.Context(), weft.PlanOptions{Environment: environment})
	if err == nil {
		err = project.Apply(t.Context(), plan)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// unusualColumns have names that need quotes, and types that only their engine has.
var unusualColumns = map[string]string{
	"duckdb":   `"Full Name" TEXT, "order" MAP(TEXT, INT[2]), c UNION(n INT), d TIMESTAMPTZ, e UHUGEINT, f BLOB, g INTERVAL, h UUID`,
	"postgres": `"Full Name" VARCHAR(9)[], "order" JSON, "Mixed" TIMESTAMPTZ(3), d BIT VARYING(4), e INTERVAL DAY TO SECOND, f POINT, g "char", h TIME WITH TIME ZONE`,
	"mysql":    "`Full Name` ENUM('a', 'b'), `order` INT UNSIGNED, c SET('x'), d TINYINT(1), e TEXT COLLATE utf8mb4_bin, f BLOB, g BIT(3), h YEAR",
}

func TestToolsOnEveryEngine(t *testing.T) {
	enginetest.Each(t, func(t *testing.T, db enginetest.Database) {
		ctx, engine := t.Context(), db.Connection.Type
		dir := writeProject(t, db, engine, map[string]string{
			"models/guests.sql": "MODEL (name hotel.guests, kind FULL, grain id); SELECT * FROM desk.guests",
		})
		// Each step opens the project anew, to read the files that the last one left.
		step := func(do func(*weft.Project) error) {
			t.Helper()
			project := openProject(t, dir)
			if err := errors.Join(do(project), project.Close()); err != nil {
				t.Fatal(err)
			}
		}
		step(func(project *weft.Project) error {
			for _, statement := range []string{
				"CREATE SCHEMA desk", "CREATE TABLE desk.guests (id INT, " + unusualColumns[engine] + ")", "INSERT INTO desk.guests (id) VALUES (1), (2)",
			} {
				if _, err := project.Fetch(ctx, statement, 0); err != nil {
					return err
				}
			}
			_, err := project.CreateExternalModels(ctx, true)
			return err
		})
		step(func(project *weft.Project) error {
			deploy(t, project, "prod")
			m, _, err := project.Model("hotel.guests")
			if err == nil && (len(m.Columns) != 9 || !slices.Contains(m.Columns, "order")) {
				t.Errorf("the recorded columns are %q", m.Columns)
			}
			return err
		})
		writeFile(t, filepath.Join(dir, "models/guests.sql"), "MODEL (name hotel.guests, kind FULL, grain id); SELECT * FROM desk.guests WHERE id > 1")
		step(func(project *weft.Project) error {
			deploy(t, project, "dev")
			var diffs []weft.ModelDiff
			err := project.DiffModels(ctx, "prod", "dev", "", []string{"*"}, weft.TableDiffOptions{Samples: 1}, func(d weft.ModelDiff) { diffs = append(diffs, d) })
			if err != nil || len(diffs) != 1 {
				return fmt.Errorf("%d models are compared: %w", len(diffs), err)
			}
			if d := diffs[0].Diff; d.Common != 1 || d.Changed != 0 || d.Sides[0].Only != 1 || *d.Sides[0].Sample[0][0] != "1" {
				t.Errorf("the difference is %+v", d)
			}
			return nil
		})
	})
}
