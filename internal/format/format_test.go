package format

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/load"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/sql/dialect/duckdb"
	"github.com/weftsql/weft/sql/print"
)

const sample = `model ( name shop.orders , kind incremental_by_time_range ( time_column day , lookback 2 ) , grain ( id , day ) ,
audits ( not_null ( columns := ( id ) ) ) ) ; @DEF( twice , x -> x * 2 ) ; create table if not exists audit.log ( n int ) ;
with recent as ( select id , day , cast ( amount as int ) as amount from raw.orders where day between @start_date and @end_date )
select r.id , r.day , @twice( r.amount ) as amount , case when r.amount > 10 then 'big' else 'small' end as size ,
sum ( r.amount ) over ( partition by r.day order by r.id ) as running from recent as r left join raw.refunds as f on f.id = r.id
where f.id is null or r.id in ( 1 , 2 ) union all select 1 , null , 0 , '' , 0 order by 1 ;`

func newFormatter(style print.Options) *Formatter {
	return &Formatter{Options{Style: style}, &config.Config{}, duckdb.Dialect()}
}

func fingerprint(t *testing.T, text string) string {
	t.Helper()
	m, err := load.Restore(&model.Definition{Path: "m.sql", Text: text}, "", model.Target{Dialect: duckdb.Dialect()})
	if err != nil {
		t.Fatal(err)
	}
	linked, err := load.Link([]*model.Model{m})
	if err != nil {
		t.Fatal(err)
	}
	return linked.All()[0].Fingerprint
}

// Wherever comments stand and whatever the style, formatting succeeds, is final, and changes nothing that is deployed.
func TestCommentsAnywhere(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		words := strings.Fields(sample)
		for i := range 3 {
			form := []string{" /* note %d */", " -- note %d\n", "\n-- note %d\n", "\n/* note %d\n goes on */\n", " {# -- note %d /* #}"}[random.IntN(5)]
			words[random.IntN(len(words))] += fmt.Sprintf(form, i)
		}
		f := newFormatter(print.Options{LeadingComma: random.IntN(2) == 0, MaxWidth: 20 + random.IntN(100), RewriteCasts: random.IntN(2) == 0})
		messy := strings.Join(words, " ")
		tidy, err := f.Text(diag.File{Path: "m.sql", Text: messy})
		if err != nil {
			t.Fatalf("%v\nin %s", err, messy)
		}
		if again, err := f.Text(diag.File{Path: "m.sql", Text: tidy}); err != nil || again != tidy {
			t.Fatalf("a second pass gives %v\n%s\nfor\n%s", err, again, tidy)
		}
		if fingerprint(t, messy) != fingerprint(t, tidy) {
			t.Fatalf("the fingerprint changes from\n%s\nto\n%s", messy, tidy)
		}
	}
}

func TestVerifyRefusesHarm(t *testing.T) {
	const original = "-- orders\nMODEL (name a.b); SELECT a - (b - c) AS d, -- the gap\n e FROM t /* source */"
	file := diag.File{Path: "m.sql", Text: original}
	script, d, err := load.Parse(file, duckdb.Dialect())
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ old, new, want string }{
		{"(b - c)", "b - c", "would change this"},
		{"/* source */", "", "m.sql:3:11: the file is left as it is, as formatting would lose this comment"},
		{"FROM t", "FROM", "make it invalid"},
		{"-- the gap\n e", "\n e -- the gap\n", "change a description"},
		{"-- orders\nMODEL (name a.b);", "MODEL (name a.b -- orders\n);", "change a description"},
	} {
		err := verify(file, version{original, script, d}, strings.Replace(original, c.old, c.new, 1), d, false)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q for %q: got %v, want %q", c.new, c.old, err, c.want)
		}
	}
}

func BenchmarkText(b *testing.B) {
	f := newFormatter(print.Options{})
	for b.Loop() {
		if _, err := f.Text(diag.File{Path: "m.sql", Text: sample}); err != nil {
			b.Fatal(err)
		}
	}
}
