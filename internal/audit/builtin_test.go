package audit_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/weftsql/weft/internal/audit"
	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/engine/enginetest"
	"github.com/weftsql/weft/internal/load"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/render"
	"github.com/weftsql/weft/sql/dialect"
)

// cases give a use of an audit, rows of a and b that pass, and rows that fail.
var cases = [][3]string{
	{"forall(criteria := (a > 0, b > 0))", "(1, 1), (NULL, 1)", "(1, 0)"},
	{"number_of_rows(threshold := 1)", "(1, 1), (1, 1)", "(1, 1)"},
	{"not_null(columns := a, condition := b > 0)", "(1, 1), (NULL, 0)", "(NULL, 1)"},
	{"at_least_one(column := a)", "(1, 1), (NULL, 1)", "(NULL, 1)"},
	{"not_null_proportion(column := a, threshold := 0.5)", "(1, 1), (2, 1), (NULL, 1)", "(1, 1), (NULL, 1)"},
	{"not_constant(column := a)", "(1, 1), (2, 1)", "(1, 1), (NULL, 2)"},
	{"unique_values(columns := (a, b))", "(1, 1), (2, 2)", "(1, 1), (2, 1)"},
	{"unique_combination_of_columns(columns = (a, b))", "(1, 1), (1, 2)", "(1, 1), (1, 1)"},
	{"accepted_values(column := a, is_in := (1))", "(1, 1), (NULL, 1)", "(2, 1)"},
	{"not_accepted_values(column := a, is_in := (1, 2))", "(3, 1)", "(2, 1)"},
	{"relationships(column := a, to := known, field := id)", "(1, 1), (NULL, 1)", "(2, 1)"},
	{"sequential_values(column := a, interval := 2)", "(3, 1), (1, 1)", "(1, 1), (2, 1)"},
	{"accepted_range(column := a, min_v := 0, inclusive := false)", "(1, 1)", "(0, 1)"},
	{"mutually_exclusive_ranges(lower_bound_column := a, upper_bound_column := b)", "(0, 5), (5, 9)", "(0, 6), (5, 9)"},
	{"not_empty_string(column := a)", "('a', 1)", "('', 1)"},
	{"string_length_equal(column := a, v := 2)", "('æø', 1)", "('a', 1)"},
	{"string_length_between(column := a, max_v := 2)", "('ab', 1)", "('abc', 1)"},
	{"valid_uuid(column := a)", "('3F2504E0-4F89-41D3-9A0C-0305E82C3301', 1)", "('3f2504e0', 1)"},
	{"valid_email(column := a)", "('a.b+c@x.example', 1)", "('a@example', 1)"},
	{"valid_url(column := a)", "('https://x.example/a', 1)", "('https://x.example/a b', 1)"},
	{"valid_http_method(column := a)", "('GET', 1)", "('FETCH', 1)"},
	{"match_regex_pattern_list(column := a, patterns := ('^a', 'z$'))", "('ab', 1), ('yz', 1)", "('ba', 1)"},
	{"not_match_regex_pattern_list(column := a, patterns := ('^a', 'z$'))", "('ba', 1)", "('yz', 1)"},
	{"match_like_pattern_list(column := a, patterns := ('a%', '%z'))", "('ab', 1), ('yz', 1)", "('ba', 1)"},
	{"not_match_like_pattern_list(column := a, patterns := ('a%'))", "('ba', 1)", "('ab', 1)"},
	{"mean_in_range(column := a, min_v := 1, max_v := 2)", "(0, 1), (4, 1)", "(0, 1), (5, 1)"},
	{"stddev_in_range(column := a, max_v := 1)", "(1, 1), (2, 1), (3, 1)", "(1, 1), (3, 1)"},
	{"z_score(column := a, threshold := 1)", "(1, 1), (2, 1), (3, 1)", "(1, 1), (1, 1), (4, 1)"},
	// The shares 3/4, 1/4 and 1/4, 3/4 diverge by ln 3 = 1.0986.
	{"kl_divergence(column := a, target_column := b, threshold := 1.09)", "(1, 2), (2, 1)", "(1, 2), (1, 2), (1, 2), (2, 1)"},
	{"kl_divergence(source_column := a, target_column := b, threshold := 1.1)", "(1, 2), (1, 2), (1, 2), (2, 1)", "(1, 1), (2, 3)"},
	// Four rows on a diagonal give exactly 4.
	{"chi_square(column_a := a, column_b := b, critical_value := 3.9)", "(1, 1), (1, 1), (2, 2), (2, 2)", "(1, 1), (1, 2), (2, 1), (2, 2)"},
	{"chi_square(column := a, target_column := b, critical_value := 3.9, dependent := false)", "(1, 1), (2, 2)", "(1, 1), (1, 1), (2, 2), (2, 2)"},
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestMain(m *testing.M) { os.Exit(enginetest.Main(m)) }

func renderAudit(t *testing.T, d *dialect.Dialect, use, rows string) render.Audit {
	t.Helper()
	text := "MODEL (name s.m, dialect " + d.Name + ", audits (" + use + ")); SELECT a, b FROM raw.t"
	m, err := load.Restore(&model.Definition{Path: "m.sql", Text: text}, "", load.Target{Dialect: d})
	must(t, err)
	set, err := load.Link([]*model.Model{m})
	must(t, err)
	rows = strings.NewReplacer("), (", " AS b UNION ALL SELECT ", ", ", " AS a, ", "(", "(SELECT ", ")", " AS b)").Replace(rows)
	audits, err := render.Renderer{Models: set, Dialect: d}.Audits(set.All()[0], model.Scope{}, rows)
	must(t, err)
	return audits[0]
}

func TestBuiltinsOnEveryEngine(t *testing.T) {
	enginetest.EachSession(t, func(t *testing.T, s *engine.Session) {
		enginetest.Exec(t, s, "CREATE TABLE known (id INT)", "INSERT INTO known VALUES (1), (NULL)")
		for _, c := range cases {
			name, _, _ := strings.Cut(c[0], "(")
			for i, twin := range []string{name, name + "_non_blocking"} {
				rendered := renderAudit(t, s.Engine().Traits().Dialect, strings.Replace(c[0], name, twin, 1), c[1+i])
				found, err := s.Fetch(t.Context(), rendered.Query, 0)
				if err != nil || (len(found.Cells) > 0) != (i == 1) || rendered.Blocking != (i == 0) || rendered.Name != twin {
					t.Errorf("%s on %s: %v gives %v (%v)", c[0], c[1+i], rendered, found, err)
				}
			}
		}
	})
}

func TestEveryBuiltinHasACase(t *testing.T) {
	for _, name := range audit.BuiltinNames() {
		call := strings.TrimSuffix(name, "_non_blocking") + "("
		if !slices.ContainsFunc(cases, func(c [3]string) bool { return strings.HasPrefix(c[0], call) }) {
			t.Errorf("%s has no case", name)
		}
	}
}
