package reliability

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/weftsql/weft"
	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/engine/enginetest"
	"github.com/weftsql/weft/internal/execute"
)

func allKinds() files {
	return files{
		"seeds/names.csv":  "id,name\n1,one\n2,two\n",
		"models/names.sql": "MODEL (name m.names, kind SEED (path '../seeds/names.csv'), columns (id INT, name TEXT));",
		"models/log.sql":   appending(""),
		"models/sums.sql":  adding(""),
		"models/daily.sql": "MODEL (name m.daily, kind INCREMENTAL_BY_TIME_RANGE (time_column happened, batch_size 2), audits (not_null(columns := (amount))));" +
			"SELECT happened, id, amount" + ofBatch,
		"models/parts.sql":  "MODEL (name m.parts, kind INCREMENTAL_BY_PARTITION, partitioned_by happened); SELECT happened, amount" + ofBatch,
		"models/inline.sql": "MODEL (name m.inline, kind EMBEDDED); SELECT id, amount FROM m.daily",
		"models/totals.sql": "MODEL (name m.totals, kind FULL); SELECT id, SUM(amount) AS total FROM m.inline GROUP BY id",
		"models/report.sql": "MODEL (name m.report, kind VIEW); SELECT n.name, t.total FROM m.totals AS t JOIN m.names AS n ON n.id = t.id",
		"models/by_column.sql": "MODEL (name m.by_column, kind SCD_TYPE_2_BY_COLUMN (unique_key id, columns (amount)));" +
			"SELECT id, amount FROM raw.events WHERE happened = @end_date",
		"models/by_time.sql": "MODEL (name m.by_time, kind SCD_TYPE_2_BY_TIME (unique_key id));" +
			"SELECT id, amount, happened AS updated_at FROM raw.events WHERE happened = @end_date",
	}
}

func edited(project files, path, old, changed string) files {
	project = maps.Clone(project)
	project[path] = strings.Replace(project[path], old, changed, 1)
	return project
}

// life is one project from its first plan to its end. Each chapter starts from what the one before left.
type life struct {
	*world
	files files
	p     *weft.Project
}

func TestConformance(t *testing.T) {
	each(t, layouts, func(w *world) {
		w.fillSource(6)
		l := &life{world: w, files: allKinds()}
		l.p = w.project(l.files)
		for _, chapter := range []func(){l.kinds, l.promotion, l.revert, l.forwardOnly, l.rejection, l.restatement, l.janitor, l.doctor, l.transfer, l.destroy} {
			chapter()
		}
	})
}

func (l *life) kinds() {
	l.deploy(l.p, "prod", 3)
	l.expectOnce(3)
	l.must(run(l.Context(), l.p, 4))
	l.expectOnce(4)
	l.expect("SELECT * FROM m.report", "one|10", "two|400")
	l.expect("SELECT COUNT(*) FROM m.parts", "8")
	l.expect("SELECT id, amount, COUNT(valid_to) FROM m.by_column GROUP BY id, amount", "1|3|1", "1|4|0", "2|100|0")
	l.expect("SELECT id, amount FROM m.by_time WHERE valid_to IS NOT NULL", "1|3", "2|100")
	l.unchanged(l.p, "prod", 4)
}

func (w *world) unchanged(p *weft.Project, environment string, days int) {
	w.Helper()
	plan, err := p.Plan(w.Context(), weft.PlanOptions{Environment: environment, Times: after(days)})
	if w.must(err); !plan.Empty() {
		w.Fatalf("the plan has the changes %+v and %d steps", plan.Changes, len(plan.Steps))
	}
}

// loadsNothing applies a plan that must need no batch of any table.
func (w *world) loadsNothing(p *weft.Project, plan *weft.Plan, err error) {
	w.Helper()
	w.must(err)
	for _, step := range plan.Steps {
		if step.Snapshot.HoldsRows() {
			w.Fatalf("the plan loads %s", step.Snapshot.Name)
		}
	}
	w.must(p.Apply(w.Context(), plan))
}

func (l *life) promotion() {
	// A column before the others is one that PostgreSQL cannot add to a view in place.
	p := l.project(edited(edited(l.files, "models/daily.sql", "id, amount", "id, 2 * amount AS amount"), "models/totals.sql", "SELECT id", "SELECT 1 AS extra, id"))
	l.deploy(p, "dev", 4)
	l.expect("SELECT * FROM m__dev.report", "one|20", "two|800")
	l.expect("SELECT * FROM m.report", "one|10", "two|400")
	plan, err := p.Plan(l.Context(), weft.PlanOptions{Times: after(4)})
	l.loadsNothing(p, plan, err)
	l.expect("SELECT * FROM m.totals", "1|1|20", "1|2|800")
}

func (l *life) revert() {
	plan, err := l.p.Revert(l.Context(), "", weft.PlanOptions{Times: after(4)})
	l.loadsNothing(l.p, plan, err)
	l.expect("SELECT * FROM m.totals", "1|10", "2|400")
}

func (l *life) forwardOnly() {
	l.files["models/log.sql"] = appending(", 7 AS extra")
	l.p = l.project(l.files)
	l.deploy(l.p, "preview", 4)
	l.deploy(l.p, "prod", 4)
	l.must(run(l.Context(), l.p, 5))
	l.expect("SELECT COUNT(*), SUM(extra) FROM m.log", "10|14")

	l.files = allKinds()
	l.p = l.project(l.files)
	l.refused(deploy(l.Context(), l.p, weft.PlanOptions{Times: after(5)}), "extra", "destructive")
	l.must(deploy(l.Context(), l.p, weft.PlanOptions{Times: after(5), AllowDestructive: []string{"m.log"}}))
	l.expect("SELECT * FROM m.log WHERE amount = 5", date(5)+"|1|5")
}

func (l *life) rejection() {
	l.sql("UPDATE raw.events SET amount = NULL WHERE amount = 2")
	l.refused(deploy(l.Context(), l.p, weft.PlanOptions{Times: after(5), Restate: []string{"m.daily"}}), "not_null")
	l.expect("SELECT COUNT(amount) FROM m.daily", "10")
}

func (l *life) restatement() {
	l.sql("UPDATE raw.events SET amount = 1002 WHERE amount IS NULL")
	l.must(deploy(l.Context(), l.p, weft.PlanOptions{Times: after(5), Restate: []string{"m.daily", "m.sums"}}))
	l.expect("SELECT * FROM m.report", "one|1015", "two|500")
	l.expect("SELECT * FROM m.sums", "1|1015", "2|500")
}

func (w *world) schemas() []string {
	return w.sql("SELECT schema_name FROM information_schema.schemata WHERE schema_name LIKE 'weft%' OR schema_name IN ('m__dev', 'm__preview')")
}

func (l *life) janitor() {
	l.must(l.p.Invalidate(l.Context(), "dev", false))
	l.must(l.p.Invalidate(l.Context(), "preview", true))
	l.must(l.p.Janitor(l.Context(), true))
	if got := l.schemas(); !slices.Equal(got, []string{"weft", "weft__m"}) {
		l.Fatalf("the schemas are %q", got)
	}
	l.expect("SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = 'weft__m'", "9")
	l.healthy(l.p)
}

func (l *life) doctor() {
	table, err := l.p.TableName(l.Context(), "m.parts", "prod", false)
	l.must(err)
	l.sql("DROP VIEW m.parts", "DROP TABLE "+table.String(), "CREATE TABLE "+strings.Replace(table.String(), "parts", "stray", 1)+" (id INT)")
	findings, err := l.p.Examine(l.Context())
	l.must(err)
	var got []execute.Ailment
	for _, finding := range findings {
		got = append(got, finding.Ailment)
	}
	if !slices.Equal(got, []execute.Ailment{execute.MissingTable, execute.MissingView, execute.Orphan}) {
		l.Fatalf("the doctor finds %+v", findings)
	}
	l.must(l.p.Repair(l.Context()))
	l.healthy(l.p)
	l.expect("SELECT COUNT(*) FROM m.parts", "10")
}

// transfer moves the state to a new file and back.
func (l *life) transfer() {
	export, err := l.p.ExportState(l.Context(), nil)
	l.must(err)
	elsewhere := *l.world
	elsewhere.state, elsewhere.store = "duckdb", enginetest.New(l, "duckdb")
	moved := elsewhere.project(l.files)
	l.refused(deploy(l.Context(), moved, weft.PlanOptions{Times: after(5)}), "managed by", "this state is empty")
	l.refused(moved.Destroy(l.Context()), "managed by")
	l.must(moved.ImportState(l.Context(), export, false))
	l.unchanged(moved, "prod", 5)
	l.must(run(l.Context(), moved, 6))

	export, err = moved.ExportState(l.Context(), nil)
	l.must(err)
	l.must(l.p.ImportState(l.Context(), export, true))
	l.must(run(l.Context(), l.p, 6))
	l.expect("SELECT COUNT(*) FROM m.log", "12")
}

func (l *life) destroy() {
	l.sql("CREATE TABLE m.mine (id INT)")
	l.must(l.p.Destroy(l.Context()))
	if got := l.schemas(); len(got) > 0 {
		l.Fatalf("the schemas %q are left", got)
	}
	l.expect("SELECT table_name FROM information_schema.tables WHERE table_schema IN ('m', 'raw')", "events", "mine")
}

func TestHostileText(t *testing.T) {
	const text = `it's "a"; \' -- ? $1 {meta} %s é😀 \`
	each(t, layouts, func(w *world) {
		e := w.data.Open(w, engine.Options{})
		schema, table, column := e.QuoteColumn(`S'; "?`), e.QuoteColumn("t`.\\ {x}?"), e.QuoteColumn(`c"';?`)
		name := schema + "." + table
		w.settings = "variables: {note: '" + strings.ReplaceAll(text, "'", "''") + "'}"
		p := w.project(files{
			"seeds/cells.csv":  "id,cell\n1,\"" + strings.ReplaceAll(text, `"`, `""`) + "\"\n",
			"models/cells.sql": "MODEL (name m.cells, kind SEED (path '../seeds/cells.csv'), columns (id INT, cell TEXT));",
			"models/odd.sql": fmt.Sprintf("MODEL (name %s, kind INCREMENTAL_UNMANAGED, description %s, column_descriptions (%s = %[2]s));\n"+
				"SELECT cell AS %[3]s, @note AS note FROM m.cells", name, e.Literal(text), column),
		})
		w.deploy(p, `Dev'; "x`, 1)
		w.deploy(p, "prod", 1)
		w.must(run(w.Context(), p, 2))
		w.expect("SELECT "+column+", note FROM "+name, text+"|"+text, text+"|"+text)
		w.expect(map[string]string{
			"duckdb":   "SELECT DISTINCT comment FROM duckdb_views() WHERE comment IS NOT NULL AND NOT internal",
			"postgres": "SELECT DISTINCT description FROM pg_description WHERE objoid = " + e.Literal(name) + "::regclass",
			"mysql":    "SELECT table_comment FROM information_schema.tables WHERE table_schema LIKE 'weft%' AND table_comment <> ''",
		}[w.warehouse], strings.Replace(text, "😀", map[bool]string{true: "?", false: "😀"}[w.warehouse == "mysql"], 1)) // MySQL's catalog has three bytes a character
		w.healthy(p)
		w.must(p.Destroy(w.Context()))
	})
}

func numbers(columns string) files {
	return files{"models/numbers.sql": "MODEL (name m.numbers, kind FULL); SELECT " + columns}
}

func TestGrantsSurviveASwitch(t *testing.T) {
	each(t, together[1:], func(w *world) {
		w.deploy(w.project(numbers("1 AS a")), "prod", 1)
		w.sql("CREATE ROLE analyst", "GRANT SELECT ON m.numbers TO analyst")
		for _, columns := range []string{"2 AS a", "'other' AS b"} {
			w.deploy(w.project(numbers(columns)), "prod", 1)
			w.expect("SELECT privilege_type FROM information_schema.table_privileges WHERE table_name = 'numbers' AND grantee LIKE '%analyst%'", "SELECT")
		}
		w.sql("REVOKE SELECT ON m.numbers FROM analyst", "DROP ROLE analyst")
	})
}

func TestUsersViewIsNeverDropped(t *testing.T) {
	each(t, append(together, postgresApart), func(w *world) {
		w.deploy(w.project(numbers("1 AS a")), "prod", 1)
		w.sql("CREATE VIEW m.mine AS SELECT a FROM m.numbers")
		w.deploy(w.project(numbers("2 AS a, 3 AS b")), "prod", 1)
		w.expect("SELECT * FROM m.mine", "2")

		p := w.project(numbers("4 AS c"))
		planErr, destroyErr := deploy(w.Context(), p, weft.PlanOptions{Times: after(1)}), p.Destroy(w.Context())
		if w.warehouse == "postgres" {
			w.refused(planErr, "m.mine")
			w.refused(destroyErr, "m.mine")
			w.expect("SELECT * FROM m.mine", "2")
		} else {
			w.must(planErr)
			w.must(destroyErr)
		}
		w.expect("SELECT table_name FROM information_schema.tables WHERE table_name = 'mine'", "mine")
	})
}

func TestShopIsTheSameEverywhere(t *testing.T) {
	want := map[string][]string{}
	each(t, together, func(w *world) {
		dir := w.TempDir()
		w.must(os.CopyFS(dir, os.DirFS("../../examples/shop")))
		w.configure(dir, "model_defaults: {dialect: duckdb, start: '2025-03-01'}\nvariables: {large_order_cents: 5000}")
		w.must(deploy(w.Context(), w.open(dir, weft.Options{}), weft.PlanOptions{Times: weft.Times{ExecutionTime: "2025-04-01"}, SkipTests: true}))
		for _, view := range []string{"shop.sales", "shop.category_orders", "shop.customer_value", "telemetry.fridge_hourly"} {
			if want[view] == nil {
				want[view] = w.sql("SELECT * FROM " + view)
			}
			if w.expect("SELECT * FROM "+view, want[view]...); len(want[view]) == 0 {
				w.Fatalf("%s is empty", view)
			}
		}
	})
}

// DDL ends a transaction on MySQL.
func TestPostStatementCannotPublishARejectedBatch(t *testing.T) {
	each(t, together, func(w *world) {
		w.fillSource(3)
		w.sql("UPDATE raw.events SET amount = NULL WHERE amount = 3", "CREATE TABLE raw.notes (id INT)")
		p := w.project(files{"models/log.sql": `MODEL (name m.log, kind INCREMENTAL_UNMANAGED,
  audits (not_null(columns := (amount)), accepted_values(column := id, is_in := (1))));
SELECT id, amount` + ofBatch + `;
DELETE FROM @this_model WHERE id = 2;
@IF(@runtime_stage = 'evaluating', CREATE TABLE IF NOT EXISTS raw.loaded (id INT));
@IF(@runtime_stage = 'evaluating', INSERT INTO raw.notes VALUES (1))`})
		w.deploy(p, "prod", 2)
		w.refused(run(w.Context(), p, 3), "not_null")
		w.expect("SELECT amount FROM m.log", "1", "2")
		w.expect("SELECT id FROM raw.notes", "1")
	})
}

func TestRefusedSwitchLeavesProductionWhole(t *testing.T) {
	each(t, append(together, postgresApart), func(w *world) {
		w.deploy(w.project(numbers("1 AS a")), "prod", 1)
		project := numbers("2 AS b; ON_VIRTUAL_UPDATE_BEGIN; DELETE FROM no_such_table; ON_VIRTUAL_UPDATE_END;")
		project["models/added.sql"] = "MODEL (name m.added, kind FULL); SELECT 1 AS a"
		p := w.project(project)
		w.refused(deploy(w.Context(), p, weft.PlanOptions{Times: after(1)}), "no_such_table")
		w.expect("SELECT a FROM m.numbers", "1")
		w.expect("SELECT table_name FROM information_schema.tables WHERE table_schema = 'm'", "numbers")
		w.healthy(p)
	})
}
