package load_test

import (
	"strings"
	"testing"
)

func one(text string) files { return files{"models/m.sql": text} }

func header(properties string) files {
	return one("MODEL (name s.m, " + properties + ");\nSELECT 1 AS id")
}

func TestFaults(t *testing.T) {
	parent := "MODEL (name s.p); SELECT 1 AS amount"
	for _, c := range []struct {
		project files
		want    []string
	}{
		{one("MODEL (name s.m);\nSELECT 1 +"), []string{"models/m.sql:2:"}},
		{one("SELECT 1"), []string{"must start with a MODEL"}},
		{one("MODEL (name s.m);"), []string{"there is no query"}},
		{one("MODEL (name s.m); SELECT 1;\nSELECT 2"), []string{":2:1: there can be only one query"}},
		{one("MODEL (kind FULL); SELECT 1"), []string{"has no name", "infer_names"}},
		{one("MODEL (name m); SELECT 1"), []string{":1:13: the name m has no schema"}},
		{one("MODEL (name s.m); -- caf\xe9\nSELECT 1"), []string{":1:25: the file is not UTF-8"}},
		{header("ownr jo, cron 'often', start 'soon'"), []string{":1:18: MODEL has no property ownr", "did you mean owner?", "often", "soon"}},
		{header("lookback 2"), []string{"belongs in the parentheses after the kind"}},
		{header("owner a, owner b"), []string{"owner is given twice"}},
		{header("kind FUL"), []string{"no kind FUL", "did you mean FULL?"}},
		{header("kind MANAGED"), []string{"the kind MANAGED is not supported"}},
		{header("kind FULL (lookback 1)"), []string{"the kind FULL has no property lookback"}},
		{header("kind INCREMENTAL_BY_TIME_RANGE"), []string{"needs time_column"}},
		{header("kind INCREMENTAL_BY_TIME_RANGE (time_column idd)"), []string{"time_column names idd", "did you mean id?"}},
		{header("kind INCREMENTAL_BY_UNIQUE_KEY (unique_key (id, other))"), []string{":1:66: unique_key names other"}},
		{header("kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id, batch_size 0, auto_restatement_cron '@weekly')"), []string{"at least 1", "auto_restatement_cron is not supported"}},
		{header("kind INCREMENTAL_BY_PARTITION"), []string{"needs partitioned_by"}},
		{header("kind SCD_TYPE_2 (unique_key id)"), []string{"updated_at_name names updated_at"}},
		{header("signals (ready()), physical_version 'a'"), []string{"there is no signal ready", "physical_version is not supported"}},
		{header("start '2024-02-01', end '2024-01-01'"), []string{"is not after the start"}},
		{header("stamp @'@{start_ds}'"), []string{"stamp cannot depend on the time"}},
		{header("gateway spar"), []string{"did you mean spare?"}},
		{header("dialect klingon"), []string{":1:26: unknown dialect"}},
		{header("grants ('select; drop' = ['a'])"), []string{"is not a privilege"}},
		{header("audits (not_nul(columns := id))"), []string{"no audit not_nul", "did you mean not_null?"}},
		{header("audits (not_null(column := id))"), []string{"no argument column", "did you mean columns?"}},
		{header("audits (not_null)"), []string{"needs the argument columns"}},
		{header("audits (not_null(columns := (idd)))"), []string{":1:47: in the audit not_null: there is no column idd in s.m"}},
		{header("blueprints ((a := 1), (a := 2))"), []string{"two blueprints give the name s.m"}},
		{one("MODEL (name s.m, kind SEED (path 'no.csv'));"), []string{":1:34: there is no file"}},
		{one("MODEL (name s.m, kind SEED (path 'a', csv_settings (delimeter = ';')));"), []string{"did you mean delimiter?"}},
		{one("MODEL (name s.m); SELECT 1 AS a, 2 AS A"), []string{"two columns named a"}},
		{one("MODEL (name s.m); SELECT * FROM s.m"), []string{"s.m reads itself"}},
		{one("MODEL (name s.m); SELECT @this_env AS e"), []string{"@this_env has no value here"}},
		{files{"models/a.sql": parent, "models/b.sql": parent}, []string{"models/b.sql:1:13: duplicate model s.p", "models/a.sql"}},
		{files{"models/a.sql": "MODEL (name s.a); SELECT @x", "models/b.sql": "MODEL (nam s.b); SELECT @y"}, []string{"@x", "nam", "@y"}},
		{files{"models/p.sql": parent, "models/m.sql": "MODEL (name s.m);\nSELECT\n @EACH([amont], c -> c + 1 AS x) FROM s.p"},
			[]string{"models/m.sql:3:9: there is no column amont in s.p", "did you mean amount?"}},
		{files{"models/p.sql": parent, "models/m.sql": "MODEL (name s.m);\nJINJA_QUERY_BEGIN;\nSELECT {{ 1 }} AS a,\n  amont\nFROM s.p\nJINJA_END;"},
			[]string{"models/m.sql:4:3: there is no column amont"}},
		{files{
			"models/p.sql": "MODEL (name s.p, audits (relationships(column := id, to := s.m, field := id))); SELECT 1 AS id",
			"models/m.sql": "MODEL (name s.m); SELECT id FROM s.p",
		}, []string{"models/p.sql:1:60: dependency cycle", "standalone audit"}},
		{files{"audits/a.sql": "AUDIT (name a); SELECT 1;\nAUDIT (name b);\nSELECT @most", "models/m.sql": "MODEL (name s.m, audits (b)); SELECT 1"},
			[]string{"audits/a.sql:3:8: there is no variable @most"}},
		{files{"audits/a.sql": "AUDIT (name a, blockng false); SELECT 1;\nAUDIT (name a); SELECT 1"}, []string{"did you mean blocking?", "audits/a.sql:2:13: the audit a is also defined"}},
		{files{"macros/a.sql": "\n{% macro f() %}{{ g() }}{% endmacro %}", "models/m.sql": "MODEL (name s.m); JINJA_QUERY_BEGIN; SELECT {{ f() }} JINJA_END;"},
			[]string{"macros/a.sql:2:", "models/m.sql:1"}},
		{files{"models/m.py": "import sqlmesh", "macros/__init__.py": ""}, []string{"the project has Python code"}},
		{files{"external_models.yaml": "- name: raw.a\n- name: raw.b\n  colums: {a: int}"}, []string{"external_models.yaml:2:3: MODEL has no property colums"}},
		{files{"external_models.yaml": "name: raw.a"}, []string{"external_models.yaml:1:1: the file must be a list"}},
		{files{"config.yaml": "model_defaults:\n  dialect: duckdb\n  cron: often", "models/p.sql": parent}, []string{"config.yaml:3:9:"}},
		{files{"config.yaml": baseConfig + "after_all:\n  - SELECT 1\n  - SELECT @nope"}, []string{"config.yaml:5:5: there is no variable @nope"}},
	} {
		_, err := c.project.link(t)
		for _, want := range c.want {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%v\n got %v\nwant %s", c.project, err, want)
			}
		}
	}
}

func TestSharedFaultShowsOnce(t *testing.T) {
	_, err := files{
		"config.yaml":  "model_defaults: {dialect: duckdb, post_statements: ['CALL f(@nope)']}",
		"models/a.sql": "MODEL (name s.a); SELECT 1", "models/b.sql": "MODEL (name s.b); SELECT 1",
	}.link(t)
	if err == nil || strings.Count(err.Error(), "there is no variable") != 1 {
		t.Errorf("got %v", err)
	}
}
