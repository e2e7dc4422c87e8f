package parse_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/dialects"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/print"
	"github.com/weftsql/weft/sql/token"
)

var grammars = []string{"duckdb", "postgres", "redshift", "mysql", "snowflake", "bigquery", "spark", "trino", "clickhouse", "tsql"}

func lookup(t testing.TB, name string) *dialect.Dialect {
	t.Helper()
	d, err := dialects.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func read(t testing.TB, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", filepath.Join(path...)))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func lines(t testing.TB, path ...string) []string {
	t.Helper()
	return strings.Split(strings.TrimSpace(read(t, path...)), "\n")
}

func mustParse(t testing.TB, text string, opts parse.Options) *ast.Node {
	t.Helper()
	tree, err := parse.Script(text, opts)
	if err != nil {
		t.Fatalf("%s: %v in %.2000q", opts.Dialect.Name, err, text)
	}
	return tree
}

func countComments(t *testing.T, text string, opts parse.Options) int {
	t.Helper()
	var list token.List
	if err := list.Scan(text, opts.Dialect, opts.Templates); err != nil {
		t.Fatal(err)
	}
	return len(list.Comments)
}

// checkRoundTrip checks the promises of both printers on a text that parses.
func checkRoundTrip(t *testing.T, text string, opts parse.Options) {
	t.Helper()
	d, tree := opts.Dialect, mustParse(t, text, opts)
	reread := func(printed string) *ast.Node {
		again, err := parse.Script(printed, opts)
		if err != nil || !ast.Equal(tree, again) {
			t.Fatalf("%s: %q is printed as %q, which is another tree (error: %v)", d.Name, text, printed, err)
		}
		return again
	}
	reread(print.SQL(tree, d))
	for _, style := range []print.Options{{}, {MaxWidth: 20, Indent: 4, LeadingComma: true, RewriteCasts: true, FunctionCase: "upper"}} {
		pretty := print.Pretty(tree, d, style)
		if twice := print.Pretty(reread(pretty), d, style); twice != pretty {
			t.Fatalf("%s: %q is formatted as %q and then as %q", d.Name, text, pretty, twice)
		}
		if countComments(t, pretty, opts) != countComments(t, text, opts) {
			t.Fatalf("%s: %q is formatted as %q, with other comments", d.Name, text, pretty)
		}
	}
}

// The samples are spelled as the printer spells them, so that a lost or added token shows.
func TestSamplesArePrintedAsWritten(t *testing.T) {
	check := func(opts parse.Options, samples []string) {
		for _, sample := range samples {
			if got := print.SQL(mustParse(t, sample, opts), opts.Dialect); got != sample {
				t.Errorf("%s:\n got %s\nwant %s", opts.Dialect.Name, got, sample)
			}
			checkRoundTrip(t, sample, opts)
		}
	}
	for _, name := range grammars {
		check(parse.Options{Dialect: lookup(t, name)}, lines(t, "queries", name+".sql"))
	}
	check(parse.Options{Dialect: lookup(t, "duckdb"), Templates: true}, lines(t, "templates.sql"))
}

func TestACommentMayStandBetweenAnyTwoTokens(t *testing.T) {
	opts := parse.Options{Dialect: lookup(t, "duckdb"), Templates: true}
	for _, sample := range append(lines(t, "queries", "duckdb.sql"), lines(t, "templates.sql")...) {
		for i := range len(sample) {
			if sample[i] != ' ' || strings.Count(sample[:i], "'")%2 == 1 && !strings.Contains(sample, "$$") {
				continue
			}
			for _, comment := range []string{" -- c\n", "\n-- c\n", " /* c */ "} {
				checkRoundTrip(t, sample[:i]+comment+sample[i:], opts)
			}
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	for i, name := range grammars {
		for _, sample := range lines(f, "queries", name+".sql") {
			f.Add(sample, uint8(i), false)
		}
	}
	for _, sample := range append(lines(f, "templates.sql"), read(f, "comments.sql")) {
		f.Add(sample, uint8(0), true)
	}
	f.Fuzz(func(t *testing.T, text string, grammar uint8, templates bool) {
		opts := parse.Options{Dialect: lookup(t, grammars[int(grammar)%len(grammars)]), Templates: templates}
		if _, err := parse.Script(text, opts); err == nil {
			checkRoundTrip(t, text, opts)
		}
	})
}

func BenchmarkScript(b *testing.B) {
	text, opts := read(b, "report.sql"), parse.Options{Dialect: lookup(b, "duckdb"), Templates: true}
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := parse.Script(text, opts); err != nil {
			b.Fatal(err)
		}
	}
}
