package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/weftsql/weft"
	"github.com/weftsql/weft/internal/engine/enginetest"
	"github.com/weftsql/weft/sql/print"
)

// Reader 1 has two loans and two fines, so any join of those two would count double.
var libraryModels = map[string]string{
	"towns, grain town_id":                               "(1, 'north'), (2, 'south')) t(town_id, region",
	"readers, grain id AS reader_id, references town_id": "(1, 9, 1), (2, 40, 2), (3, 50, NULL)) t(id, age, town_id",
	"shelves, grain (room, place)":                       "(1, 1, 'tales'), (1, 2, 'maps')) t(room, place, subject",
	"loans, grain loan_id, references (reader_id, (place, room))": "(1, 1, 100, 1, 1), (2, 1, 50, 1, 2), (3, 2, 30, 1, 2), (4, 3, 20, 1, 1)) " +
		"t(loan_id, reader_id, pages, room, place",
	"fines, grain fine_id, references reader_id":                 "(1, 1, 5), (2, 1, 7), (3, 3, 1)) t(fine_id, reader_id, amount",
	"gifts, references (giver AS reader_id, taker AS reader_id)": "(1, 2)) t(giver, taker",
}

const libraryMetrics = `
METRIC (name pages, expression SUM(lib.loans.pages), description 'Pages lent', owner desk);
METRIC (name Loans, expression COUNT(lib.loans.loan_id));
METRIC (name fined, expression 'SUM(lib.fines.amount)', dialect postgres);
METRIC (name fines, expression COUNT(lib.fines.fine_id));
METRIC (name events, expression loans + fines);
METRIC (name pages_per_event, expression pages / events);
METRIC (name child_loans, expression COUNT(IF(lib.readers.age < 13, lib.loans.loan_id, NULL)));
METRIC (name big_readers, expression COUNT(DISTINCT lib.readers.id) FILTER (WHERE lib.loans.pages >= 50));
METRIC (name doubled_age, expression SUM(CASE WHEN lib.loans.pages > 0 THEN lib.readers.age END));
METRIC (name crossed, expression SUM(lib.loans.pages * lib.fines.amount));
METRIC (name gifts, expression COUNT(lib.gifts.giver));
METRIC (name everything, expression COUNT(*));
`

func openLibrary(t *testing.T, metrics string) *weft.Project {
	files := map[string]string{"metrics/all.sql": metrics}
	for header, rows := range libraryModels {
		name, _, _ := strings.Cut(header, ",")
		files["models/"+name+".sql"] = "MODEL (name lib." + header + "); FROM (VALUES " + rows + ")"
	}
	return openProject(t, writeProject(t, enginetest.New(t, "duckdb"), "duckdb", files))
}

// answer runs a query with metrics, in which @ is the semantic table.
func answer(t *testing.T, project *weft.Project, query string) (string, error) {
	tree, dialect, err := project.Rewrite(strings.ReplaceAll(query, "@", "__semantic.__table"), "", "")
	if err != nil {
		return "", err
	}
	rows, err := project.Fetch(t.Context(), print.Pretty(tree, dialect, print.Options{}), 0)
	if err != nil {
		t.Fatalf("%s: %v\n%s", query, err, print.SQL(tree, dialect))
	}
	var lines []string
	for _, row := range rows.Cells {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = "NULL"; cell != nil {
				cells[i] = *cell
			}
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return strings.Join(lines, "; "), nil
}

func TestMetricQueries(t *testing.T) {
	project := openLibrary(t, libraryMetrics)
	deploy(t, project, "prod")
	for query, want := range map[string]string{
		"SELECT METRIC(pages), METRIC(fined), METRIC(EVENTS) FROM @":                                   "200 13 7",
		"SELECT METRIC(child_loans), METRIC(big_readers)":                                              "2 1",
		"SELECT region, METRIC(pages), METRIC(fined) FROM @ GROUP BY region ORDER BY 1":                "north 150 12; south 30 NULL; NULL 20 1",
		"SELECT reader_id, METRIC(pages_per_event) FROM @ GROUP BY 1 ORDER BY reader_id":               "1 37.5; 2 30.0; 3 10.0",
		"SELECT age > 18 AS adult, METRIC(events) FROM @ GROUP BY adult ORDER BY adult":                "false 4; true 3",
		"SELECT t.Subject, METRIC(pages) FROM @ AS t GROUP BY ALL ORDER BY pages":                      "maps 80; tales 120",
		"SELECT UPPER(subject), METRIC(pages) AS p FROM @ GROUP BY subject HAVING p > 100":             "TALES 120",
		"SELECT METRIC(pages), METRIC(fined) FROM @ WHERE lib.readers.age > 18":                        "50 1",
		"SELECT METRIC(pages) FROM @ WHERE pages > 40 AND towns.region IN (SELECT 'north')":            "150",
		"SELECT METRIC(pages) FROM @ WHERE list_filter([9], x -> x = age) <> []":                       "150",
		"SELECT r.age FROM lib.readers AS r GROUP BY r.age ORDER BY METRIC(pages) DESC LIMIT 2":        "9; 40",
		"SELECT 7, SUM(METRIC(loans)) OVER () FROM @ GROUP BY 1, subject":                              "7 4; 7 4",
		"WITH m AS (SELECT age, METRIC(loans) FROM @ GROUP BY age) SELECT MAX(loans), MIN(age) FROM m": "2 9",
		"SELECT METRIC(loans) FROM @ UNION ALL SELECT METRIC(events) FROM @ ORDER BY 1":                "4; 7",
	} {
		if got, err := answer(t, project, query); got != want {
			t.Errorf("%s\ngot  %s (%v)\nwant %s", query, got, err, want)
		}
	}
	for query, want := range map[string]string{
		"SELECT METRIC(pagez) FROM @":                                 "did you mean pages?",
		"SELECT METRIC() FROM @":                                      "the name of one metric",
		"SELECT METRIC(doubled_age) FROM @":                           "a row of lib.readers once for each row of lib.loans",
		"SELECT METRIC(crossed) FROM @":                               "no grains and references join lib.loans and lib.fines",
		"SELECT METRIC(everything) FROM @":                            "names no model's column",
		"SELECT METRIC(fined) FROM @ GROUP BY subject":                "subject is no column of lib.fines",
		"SELECT METRIC(fined) FROM @ WHERE lib.loans.pages > 1":       "could count its rows twice",
		"SELECT METRIC(gifts) FROM @ GROUP BY age":                    "more than one reference",
		"SELECT age, METRIC(pages) FROM @":                            "age must be in GROUP BY",
		"SELECT COUNT(*), METRIC(pages) FROM @":                       "define a metric",
		"SELECT METRIC(pages) FROM @ WHERE METRIC(pages) > 1":         "belongs in HAVING",
		"SELECT METRIC(pages) FROM @ GROUP BY 1":                      "grouped by a metric",
		"SELECT METRIC(pages) FROM @ GROUP BY 2":                      "no column of the query",
		"SELECT METRIC(pages) FROM @ GROUP BY ROLLUP (age)":           "ROLLUP",
		"SELECT METRIC(pages) FROM @ JOIN lib.readers ON age = pages": "in a subquery",
		"SELECT age FROM @":                                           "must call METRIC",
	} {
		if got, err := answer(t, project, query); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot  %s (%v)\nwant the error %s", query, got, err, want)
		}
	}
}

func TestFaultyMetrics(t *testing.T) {
	doubling := "METRIC (name m60, expression SUM(lib.loans.pages)); METRIC (name m, expression m0);"
	for i := range 60 {
		doubling += fmt.Sprintf("METRIC (name m%d, expression m%d + m%[2]d);", i, i+1)
	}
	for metrics, want := range map[string]string{
		"METRIC (name m, expression n); METRIC (name n, expression m + 1)": "depends on itself",
		"METRIC (name m, expression 1);\nMETRIC (name M, expression 2)":    "metrics/all.sql:2:1: metric m: it is also defined",
		"METRIC (name m, expression lib.loans.pages)":                      "neither a metric nor inside an aggregate",
		"METRIC (name m, expression SUM(lib.loans.pagez))":                 "lib.loans has no column pagez",
		"METRIC (name m, expresion 1)":                                     "did you mean expression?",
		"METRIC (name m)":                                                  "needs a name and an expression",
		"METRIC (name m, expression 1)":                                    "aggregate nothing",
		"SELECT 1":                                                         "only METRIC blocks",
		doubling:                                                           "expands to more than",
	} {
		if got, err := answer(t, openLibrary(t, metrics), "SELECT METRIC(m) FROM @"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot  %s (%v)\nwant the error %s", metrics, got, err, want)
		}
	}
}
