package tablediff

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/engine/enginetest"
	"github.com/weftsql/weft/internal/relation"
)

func TestMain(m *testing.M) { os.Exit(enginetest.Main(m)) }

var byID = []Key{{Name: "ID"}}

var cases = []struct {
	name    string
	columns [2]string // the target's default to the source's
	rows    [2]string
	options Options
	want    string
}{
	{
		name: "each sort of difference", columns: [2]string{"id INT, v TEXT, w INT"},
		rows:    [2]string{"(1, 'a', 1), (2, 'b', 2), (3, 'c', 3), (5, NULL, NULL)", "(1, 'a', 1), (2, NULL, 2), (4, 'd', 4), (5, NULL, NULL)"},
		options: Options{Keys: byID, Samples: 5},
		want:    "common 3, changed 1, only 1 and 1; v 1; 2 v: b to NULL; only in 0: 3 c 3; only in 1: 4 d 4",
	},
	{
		name: "NULL pairs with NULL", columns: [2]string{"a INT, b TEXT, v INT"},
		rows:    [2]string{"(NULL, 'x', 1), (1, NULL, 2), (1, '', 3)", "(NULL, 'x', 1), (1, NULL, 2), (1, '', 3)"},
		options: Options{Keys: []Key{{Name: "a"}, {Name: "b"}}},
		want:    "common 3, changed 0, only 0 and 0; equal; NULL keys 2 and 2",
	},
	{
		name: "equal tables with duplicate keys", columns: [2]string{"id INT, v INT"},
		rows:    [2]string{"(1, 1), (1, 2), (1, NULL)", "(1, NULL), (1, 2), (1, 1)"},
		options: Options{Keys: byID},
		want:    "common 3, changed 0, only 0 and 0; equal; duplicates 2 and 2",
	},
	{
		name: "a doubled row", columns: [2]string{"id INT"}, rows: [2]string{"(1), (2)", "(1), (2), (2)"},
		options: Options{Keys: byID, Samples: 5},
		want:    "common 2, changed 0, only 0 and 1; duplicates 0 and 1; only in 1: 2",
	},
	{
		name: "case and trailing spaces count", columns: [2]string{"id VARCHAR(9), v VARCHAR(9)"},
		rows:    [2]string{"('a', 'x'), ('b', 'x'), ('c', 'x')", "('a', 'X'), ('b', 'x '), ('C', 'x')"},
		options: Options{Keys: byID},
		want:    "common 2, changed 2, only 1 and 1; v 2",
	},
	{
		name: "only floats are rounded", columns: [2]string{"id INT, f DOUBLE PRECISION, d DECIMAL(9, 5)"},
		rows:    [2]string{"(1, 1.0001, 1.0001), (2, 1.001, 1), (3, 1e308, 1)", "(1, 1.0002, 1.0002), (2, 1.002, 1), (3, 1e308, 1)"},
		options: Options{Keys: byID, Decimals: 3},
		want:    "common 3, changed 2, only 0 and 0; f 1; d 1",
	},
	{
		name:    "types that differ",
		columns: [2]string{"id INT, n INT, f DECIMAL(9, 2), s INT, t DATE, gone INT", "id TEXT, n DECIMAL(9, 2), f REAL, s TEXT, t TIMESTAMP, added INT"},
		rows:    [2]string{"(1, 2, 0.1, 7, '2024-01-02', 0), (2, 2, 0.1, 7, '2024-01-02', 0)", "('1', 2, 0.1, '7', '2024-01-02', 0), ('2', 2.5, 0.2, 'x', '2024-01-02 03:00:00', 0)"},
		options: Options{Keys: byID, Decimals: 3},
		want:    "common 2, changed 1, only 0 and 0; n 1; f 1; s 1; t 1",
	},
	{
		name: "a new column is a difference", columns: [2]string{"id INT", "id INT, v INT"}, rows: [2]string{"(1)", "(1, 1), (2, 7)"},
		options: Options{Keys: byID, Samples: 1},
		want:    "common 1, changed 0, only 0 and 1; only in 1: 2 7",
	},
	{
		name: "types without an order", columns: [2]string{"id INT, j JSON, b BOOLEAN"},
		rows:    [2]string{"(1, '[1]', TRUE), (2, '[1]', TRUE)", "(1, '[1]', TRUE), (2, '[2]', FALSE)"},
		options: Options{Keys: byID},
		want:    "common 2, changed 1, only 0 and 0; j 1; b 1",
	},
	{
		name: "filter, skip and a computed key", columns: [2]string{"id INT, side INT, v0 INT"},
		rows:    [2]string{"(1, 5, 1), (2, 6, 1)", "(-1, 5, 2), (2, 7, 1)"},
		options: Options{Keys: []Key{{"size", "ABS(id)"}}, Skip: []string{"V0", "id"}, Where: "side = 5 OR side = 9"},
		want:    "common 1, changed 0, only 0 and 0; equal",
	},
	{
		name: "samples are the first by key", columns: [2]string{"id INT"}, rows: [2]string{"(10), (9), (11)", "(1)"},
		options: Options{Keys: byID, Samples: 2},
		want:    "common 0, changed 0, only 3 and 1; only in 0: 9; only in 0: 10; only in 1: 1",
	},
	{
		name: "no rows", columns: [2]string{"id INT"}, rows: [2]string{"(1)", "(2)"}, options: Options{Keys: byID, Where: "id > 2"},
		want: "common 0, changed 0, only 0 and 0; equal",
	},
	{
		name: "a missing key", columns: [2]string{"id INT", "v INT"}, rows: [2]string{"(1)", "(1)"}, options: Options{Keys: byID},
		want: "the target has no column ID to pair the rows by",
	},
}

func TestCompare(t *testing.T) {
	enginetest.Each(t, func(t *testing.T, db enginetest.Database) {
		e := db.Open(t, engine.Options{})
		for n, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				var tables [2]relation.Name
				script := []string{"CREATE SCHEMA IF NOT EXISTS compared"}
				if c.columns[Target] == "" {
					c.columns[Target] = c.columns[Source]
				}
				for side := range tables {
					tables[side] = relation.Name{Schema: "compared", Table: fmt.Sprintf("t%d_%d", n, side)}
					name := e.Quote(tables[side])
					script = append(script, "CREATE TABLE "+name+" ("+c.columns[side]+")", "INSERT INTO "+name+" VALUES "+c.rows[side])
				}
				var diff *Diff
				err := e.Session(t.Context(), func(s *engine.Session) (err error) {
					if err = s.Script(t.Context(), script...); err == nil {
						diff, err = Compare(t.Context(), s, tables, c.options)
					}
					return err
				})
				if got := summary(diff, err); got != c.want {
					t.Errorf("got  %s\nwant %s", got, c.want)
				}
			})
		}
	})
}

func summary(d *Diff, err error) string {
	if err != nil {
		return err.Error()
	}
	s, t := d.Sides[Source], d.Sides[Target]
	parts := []string{fmt.Sprintf("common %d, changed %d, only %d and %d", d.Common, d.Changed, s.Only, t.Only)}
	add := func(wanted bool, format string, args ...any) {
		if wanted {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(d.Equal(), "equal")
	add(s.NullKeys+t.NullKeys > 0, "NULL keys %d and %d", s.NullKeys, t.NullKeys)
	add(s.Duplicates+t.Duplicates > 0, "duplicates %d and %d", s.Duplicates, t.Duplicates)
	for i, c := range d.Columns {
		add(c.Changed > 0, "%s %d", c.Name, c.Changed)
		for _, change := range d.Sample {
			before, after := change.Rows[Source], change.Rows[Target]
			add(change.Differs[i], "%s %s: %s to %s", text(before[0]), c.Name, text(before[i]), text(after[i]))
		}
	}
	for i, side := range d.Sides {
		for _, row := range side.Sample {
			add(true, "only in %d: %s", i, text(row...))
		}
	}
	return strings.Join(parts, "; ")
}

func text(cells ...*string) string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		if texts[i] = "NULL"; cell != nil {
			texts[i] = *cell
		}
	}
	return strings.Join(texts, " ")
}
