package write_test

import (
	"strings"
	"testing"

	"github.com/weftsql/weft/internal/interval"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/parse"
)

func TestTimeRangeGoesByTheTypeOfItsColumn(t *testing.T) {
	// The range is the 30th to the 1st. Each case has a value before it, its first and last, and one after it.
	cases := []struct {
		name, format string
		times        [4]string
	}{
		{"date", "", [4]string{"DATE '2024-01-29'", "DATE '2024-01-30'", "DATE '2024-02-01'", "DATE '2024-02-02'"}},
		{"timestamp", "", [4]string{
			"TIMESTAMP '2024-01-29 23:59:59.999999'", "TIMESTAMP '2024-01-30 00:00:00'", "TIMESTAMP '2024-02-01 23:59:59.999999'", "TIMESTAMP '2024-02-02 00:00:00'",
		}},
		{"zoned", "", [4]string{
			"TIMESTAMPTZ '2024-01-30 00:30:00+01'", "TIMESTAMPTZ '2024-01-29 23:00:00-01'", "TIMESTAMPTZ '2024-02-02 00:30:00+01'", "TIMESTAMPTZ '2024-02-02 00:00:00'",
		}},
		{"text", "", [4]string{"'2024-01-29'", "'2024-01-30'", "'2024-02-01 15:00'", "'2024-02-02'"}},
		{"hours", "%Y/%m/%d %H", [4]string{"'2024/01/29 23'", "'2024/01/30 00'", "'2024/02/01 23'", "'2024/02/02 00'"}},
		{"integer", "%Y%m%d", [4]string{"20240129", "20240130", "20240201", "20240202"}},
		{"epoch", "%s", [4]string{"1706572799", "1706572800", "1706831999", "1706832000"}},
		{"day first", "%d/%m/%Y", [4]string{"'31/01/2023'", "'30/01/2024'", "'01/02/2024'", "'02/02/2024'"}},
		{"day first integer", "%d%m%Y", [4]string{"29012024", "30012024", "1022024", "2022024"}},
		{"unpadded", "%Y-%-m-%-d", [4]string{"'2024-1-4'", "'2024-1-30'", "'2024-2-1'", "'2024-2-10'"}},
		{"month name", "%b %Y", [4]string{"'Dec 2023'", "'Jan 2024'", "'Feb 2024'", "'Mar 2024'"}},
	}
	each(t, func(b *bench) {
		for _, c := range cases {
			if c.name == "zoned" && b.engineIs("mysql") {
				continue
			}
			b.Log(c.name)
			rows := func(n string) string {
				return values("id, d, n", "0, "+c.times[0]+", "+n, "1, "+c.times[1]+", "+n, "2, "+c.times[2]+", "+n, "3, "+c.times[3]+", "+n)
			}
			b.model(model.Kind{Name: model.TimeRange, TimeColumn: "d", TimeFormat: c.format})
			b.during("2024-01-30", "2024-02-02")
			b.load(rows("1"))
			b.expect("SELECT id FROM w.t ORDER BY id", "1", "2")

			b.during("2020-01-01", "2030-01-01")
			b.load(rows("2"))
			b.during("2024-01-30", "2024-02-02")
			b.load(rows("3"))
			b.reject(rows("4"))
			b.expect("SELECT n FROM w.t ORDER BY id", "2", "3", "3", "2")

			audited, err := b.table.Audited(b.Context(), b.scope.Range)
			b.must(err)
			b.expect("SELECT id FROM "+audited+" AS a ORDER BY id", "1", "2")
			audited, err = b.table.Audited(b.Context(), interval.Range{Start: interval.Beginning, End: interval.Forever})
			b.must(err)
			b.expect("SELECT COUNT(*) FROM "+audited+" AS a", "4")
		}
	})
}

func TestPartOfADayReplacesItsDate(t *testing.T) {
	each(t, func(b *bench) {
		b.model(model.Kind{Name: model.TimeRange, TimeColumn: "d"})
		b.during("2024-01-01", "2024-01-01 06:00")
		b.load(values("d, n", "DATE '2024-01-01', 1"))
		b.during("2024-01-01 06:00", "2024-01-01 07:00")
		b.load(values("d, n", "DATE '2024-01-01', 2"))
		b.expect("SELECT n FROM w.t", "2")
	})
}

func TestUnfitTimeColumnsAreRefused(t *testing.T) {
	each(t, func(b *bench) {
		b.model(model.Kind{Name: model.TimeRange, TimeColumn: "d"})
		b.refuse(values("other", "1"), "no column d")
		b.refuse(values("d", "20240101"), "is a number", "%Y%m%d")
		b.refuse(values("d", "TIME '10:00:00'"), "has the type")
	})
}

func TestTimeRangeThatReadsItselfSeesOnlyEarlierRows(t *testing.T) {
	each(t, func(b *bench) {
		b.model(model.Kind{Name: model.TimeRange, TimeColumn: "d"})
		b.m.ReadsItself, b.m.Declared = true, []relation.Column{{Name: "d", Type: "DATE"}, {Name: "n", Type: "INT"}}
		b.load("SELECT DATE '2024-01-01' AS d, COUNT(*) AS n FROM w.t")
		b.during("2024-01-02", "2024-01-03")
		for range 2 {
			b.load("SELECT DATE '2024-01-02' AS d, COUNT(*) AS n FROM w.t")
			b.expect("SELECT n FROM w.t ORDER BY d", "0", "1")
		}
		b.during("2024-01-01", "2024-01-02")
		b.load("SELECT DATE '2024-01-01' AS d, COUNT(t.n) + (SELECT COUNT(*) FROM w.t AS again) AS n FROM w.t")
		b.expect("SELECT n FROM w.t ORDER BY d", "0", "1")
	})
}

func TestTimestampCutOffAtADate(t *testing.T) {
	cases := []struct {
		query   string
		refused bool
	}{
		{"SELECT ts AS d FROM w.raw WHERE ts BETWEEN @start_ds AND @end_ds", true},
		{"SELECT CAST(r.ts AS DATE) AS d FROM w.raw AS r WHERE r.ts >= @start_ds AND r.ts <= @end_date", true},
		{"WITH a AS (SELECT ts AS x FROM w.raw), b AS (SELECT x FROM a WHERE @end_ds >= x) SELECT x AS d FROM b", true},
		{"SELECT r.dt AS d FROM w.raw AS r JOIN w.raw AS o ON o.ts BETWEEN @start_ds AND @end_date", true},
		{"SELECT ts AS d FROM w.raw WHERE CAST(ts AS DATE) BETWEEN @start_ds AND @end_ds", false},
		{"SELECT ts AS d FROM w.raw WHERE dt BETWEEN @start_ds AND @end_ds", false},
		{"SELECT midnight AS d FROM w.raw WHERE midnight BETWEEN @start_ds AND @end_ds", false},
		{"SELECT dt AS d FROM w.raw WHERE ts <= @end_ds OR 1 = 1", false},
	}
	expand := strings.NewReplacer("@start_ds", "'2024-01-01'", "@end_ds", "'2024-01-01'", "@end_date", "CAST('2024-01-01' AS DATE)")
	each(t, func(b *bench) {
		b.exec("CREATE TABLE w.raw AS " + values("ts, dt, midnight", "TIMESTAMP '2024-01-01 09:00:00', DATE '2024-01-01', TIMESTAMP '2024-01-01 00:00:00'"))
		for _, c := range cases {
			b.Log(c.query)
			b.model(model.Kind{Name: model.TimeRange, TimeColumn: "d"})
			tree, err := parse.Query(c.query, b.options())
			b.must(err)
			b.m.Query, b.m.UsesTime = tree, true
			if c.refused {
				b.refuse(expand.Replace(c.query), "is a timestamp", "@end_ts")
			} else {
				b.load(expand.Replace(c.query))
				b.expect("SELECT COUNT(*) FROM w.t", "1")
			}
		}
	})
}
