package load_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/weftsql/weft/internal/interval"
	"github.com/weftsql/weft/internal/load"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/internal/render"
)

var everyForm = files{
	"config.yaml": `project: p
gateways: {local: {connection: {type: duckdb}}, spare: {connection: {type: duckdb}, variables: {size: large}}}
model_naming: {infer_names: true}
time_column_format: '%Y%m%d'
variables: {rate: 2.0, big: 12345678901234567890, late: [1, x], later: 5, role: reader, UNUSED: secret}
model_defaults:
  dialect: duckdb
  kind: {name: VIEW, materialized: false}
  audits: ['small(most := 9)']
  on_virtual_update: ['GRANT SELECT ON @this_model TO @{role}']
after_all: ['@EACH(@schemas, s -> GRANT USAGE ON SCHEMA @{s} TO @{role})']`,
	"macros/m.sql": "{% macro outer() %}{{ inner() }}{% endmacro %}\n{% macro inner() %}{{ var('rate') }}{% endmacro %}\n{% macro unused() %}secret{% endmacro %}",
	"audits/a.sql": `AUDIT (name unused); SELECT 'secret';
AUDIT (name small, defaults (most = 1)); SELECT * FROM @this_model WHERE id > @most + @rate;
AUDIT (name alone, standalone true, cron '@hourly'); SELECT * FROM s.jinja WHERE id > @big`,
	"external_models.yaml": "- {name: raw.t, columns: {id: int}}",
	"seeds/s.csv":          "id\n7\n",
	"models/s/seed.sql":    "MODEL (kind SEED (path '$root/seeds/s.csv')); SET a = 1; @INSERT_SEED(); SET a = 2",
	"models/s/jinja.sql": `MODEL (kind INCREMENTAL_BY_TIME_RANGE (time_column id));
JINJA_QUERY_BEGIN; SELECT {{ outer() }} AS id {% if start_hour == 3 %}, {{ var('later') }} AS n{% endif %} FROM s.seed JINJA_END;`,
	"models/s/branch.sql": `MODEL (gateway spare, audits (own));
SELECT *, @size AS size, @gateway AS g FROM raw.t WHERE id IN @IF(@start_hour = 3, @late, (0, 1));
AUDIT (name own); SELECT 1 FROM @this_model`,
	"models/s/many.sql": "MODEL (name s.@{n}, blueprints ((n := one, v := -1), (n := two, v := @end_ds))); SELECT @STAR(s.seed), @v AS v FROM s.seed",
}

// rendered gives all that a set's models are and run, at a moment other than the one that loading assumes.
func rendered(t *testing.T, set *model.Set) string {
	t.Helper()
	r := render.Renderer{Models: set, Dialect: target.Dialect, Locate: func(name relation.Name) relation.Name { return name }}
	scope := model.Scope{Stage: model.Creating, Range: interval.Range{Start: 3 * 3600e6, End: 4 * 3600e6}, Schemas: []string{"s"}}
	var out strings.Builder
	for _, m := range set.All() {
		fmt.Fprintln(&out, m.Name, m.Fingerprint, m.Gateway, m.Columns, m.Parents, m.Schedule, m.Kind.TimeFormat)
		if m.Query != nil {
			query, err := r.Query(m, scope)
			must(t, err)
			fmt.Fprintln(&out, query)
		}
		for phase := range model.OnVirtualUpdate + 1 {
			statements, err := r.Statements(m, phase, scope)
			must(t, err)
			fmt.Fprintln(&out, statements)
		}
		audits, err := r.Audits(m, scope, "t")
		must(t, err)
		fmt.Fprintln(&out, audits)
	}
	return out.String()
}

func TestDefinitionsRestoreWithoutTheProject(t *testing.T) {
	set, err := everyForm.link(t)
	must(t, err)
	var restored []*model.Model
	for _, m := range set.All() {
		data, err := json.Marshal(m.Definition)
		must(t, err)
		if strings.Contains(string(data), "secret") || len(data) > 1000 {
			t.Errorf("%s stores more than it uses: %s", m.Name, data)
		}
		var definition model.Definition
		must(t, json.Unmarshal(data, &definition))
		again, err := load.Restore(&definition, "", target)
		must(t, err)
		if twice, _ := json.Marshal(again.Definition); string(twice) != string(data) {
			t.Errorf("restoring changed\n%s\nto\n%s", data, twice)
		}
		restored = append(restored, again)
	}
	restoredSet, err := load.Link(restored)
	must(t, err)
	want := rendered(t, set)
	expect(t, strings.TrimSpace(want), rendered(t, restoredSet))
	for _, part := range []string{
		"2.0 AS id, 5 AS n", "'large' AS size, 'spare' AS g", "IN (1, 'x')", "> 9 + 2.0", "> 12345678901234567890",
		"'1970-01-01' AS v", "[SET a = 1]\n[SET a = 2]", "GRANT USAGE ON SCHEMA s TO reader", "%Y%m%d",
	} {
		if !strings.Contains(want, part) {
			t.Errorf("no %s in\n%s", part, want)
		}
	}
}
