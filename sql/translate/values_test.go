package translate_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/engine/enginetest"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/types"
)

func TestMain(m *testing.M) { os.Exit(enginetest.Main(m)) }

// fixture is the table t of the queries in testdata.
const fixture = `CREATE TABLE t AS SELECT id::INTEGER AS id, g::TEXT AS g, n::INTEGER AS n, x::DECIMAL(9, 2) AS x, f::DOUBLE AS f,
	s::TEXT AS s, d::DATE AS d, ts::TIMESTAMP AS ts, j::JSON AS j FROM (VALUES
	(1, 'a', 7, 2.5, 2.5, 'one two', '2024-01-31', '2024-01-31 10:20:30', '{"k": {"v": "x"}, "l": [1, 2]}'),
	(2, 'a', -7, -1.25, -0.75, 'a\b,c', '2023-12-31', '2024-03-03 23:59:59', '{"k": {"v": null}, "l": []}'),
	(3, 'b', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(4, 'b', 2, 10, 100.125, 'éa 12', '2024-02-29', '2024-12-30 00:00:01', '{"l": [3]}')) AS v(id, g, n, x, f, s, d, ts, j)`

// untyped is a table that the catalog does not know.
const untyped = `CREATE TABLE untyped AS
	SELECT 3 AS i, 3::BIGINT AS b, 2.5::DOUBLE AS f, '1.5' AS s, TIMESTAMP '1970-01-01 00:01:00' AS ts`

func catalog(name *ast.Node) (columns []types.Column) {
	if name.Dotted() != "t" {
		return nil
	}
	for column := range strings.SplitSeq("id INT,g TEXT,n INT,x DECIMAL,f DOUBLE,s TEXT,d DATE,ts TIMESTAMP,j JSON", ",") {
		name, spelled, _ := strings.Cut(column, " ")
		typ, _ := parse.Type(spelled, parse.Options{Dialect: lookup("duckdb")})
		columns = append(columns, types.Column{Name: name, Type: typ})
	}
	return columns
}

// database is an engine that holds the fixture.
type database struct {
	dialect string
	engine  *engine.Engine
}

func open(t *testing.T, dialect string) database {
	db := database{dialect, enginetest.New(t, dialect).Open(t, engine.Options{})}
	if dialect == "mysql" {
		db.rows(t, "CREATE DATABASE translated", dialect)
	}
	if _, err := db.fetch(t, fixture, "duckdb"); err != nil {
		t.Fatal(err)
	}
	return db
}

// fetch runs a statement that has gone through the dialects.
func (db database) fetch(t *testing.T, statement string, through ...string) (rows *engine.Rows, err error) {
	if statement, err = transpile(statement, append(through, db.dialect)...); err != nil {
		return nil, err
	}
	err = db.engine.Session(t.Context(), func(s *engine.Session) error {
		if db.dialect == "mysql" && !strings.HasPrefix(statement, "CREATE DATABASE") {
			if _, err := s.Exec(t.Context(), "USE translated"); err != nil {
				return err
			}
		}
		if rows, err = s.Fetch(t.Context(), statement, 0); err != nil {
			return fmt.Errorf("%w, in %s", err, statement)
		}
		return nil
	})
	return rows, err
}

var idleZeros = regexp.MustCompile(`(:\d\d)\.0+$`)

// rows writes the result of fetch, or its error, in a form that engines agree on.
func (db database) rows(t *testing.T, query string, through ...string) string {
	result, err := db.fetch(t, query, through...)
	if err != nil {
		return err.Error()
	}
	var rows []string
	for _, cells := range result.Cells {
		var row []string
		for _, cell := range cells {
			row = append(row, plain(cell))
		}
		rows = append(rows, strings.Join(row, "|"))
	}
	if !strings.HasSuffix(query, "-- ordered") {
		slices.Sort(rows)
	}
	return strings.Join(rows, "; ")
}

func plain(cell *string) string {
	if cell == nil {
		return "NULL"
	}
	if number, err := strconv.ParseFloat(*cell, 64); err == nil {
		return strconv.FormatFloat(number+0, 'g', 12, 64)
	}
	if truth, err := strconv.ParseBool(*cell); err == nil && len(*cell) > 1 {
		return map[bool]string{true: "1", false: "0"}[truth]
	}
	return idleZeros.ReplaceAllString(*cell, "$1")
}

// lines reads a file of testdata. A line that is no query is a list of expressions over the fixture.
func lines(t *testing.T, file string, each func(query, note string)) {
	text, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		query, note, _ := strings.Cut(strings.TrimSpace(line), " ==> ")
		switch {
		case query == "" || strings.HasPrefix(query, "--"):
		case strings.HasPrefix(query, "SELECT") || strings.HasPrefix(query, "WITH"):
			each(query, note)
		default:
			each("SELECT id, "+query+" FROM t", note)
		}
	}
}

func TestDuckDBQueriesKeepTheirRowsOnOtherEngines(t *testing.T) {
	duck := open(t, "duckdb")
	for _, dialect := range []string{"postgres", "mysql"} {
		t.Run(dialect, func(t *testing.T) {
			db := open(t, dialect)
			lines(t, "duckdb.sql", func(query, refusers string) {
				got, want := db.rows(t, query, "duckdb"), duck.rows(t, query, "duckdb")
				if refuses := strings.HasPrefix(got, "cannot translate"); refuses != strings.Contains(refusers, dialect) || !refuses && got != want {
					t.Errorf("%s\n got %s\nwant %s", query, got, want)
				}
			})
		})
	}
}

func TestOtherEnginesQueriesKeepTheirRowsOnDuckDB(t *testing.T) {
	duck := open(t, "duckdb")
	for _, dialect := range []string{"postgres", "mysql"} {
		t.Run(dialect, func(t *testing.T) {
			db := open(t, dialect)
			lines(t, dialect+".sql", func(query, _ string) {
				if got, want := duck.rows(t, query, dialect), db.rows(t, query, dialect); got != want {
					t.Errorf("%s\n got %s\nwant %s", query, got, want)
				}
			})
		})
	}
}

// There is no server for these dialects, so the values are those that their documentation calls for.
func TestDocumentedValuesOnDuckDB(t *testing.T) {
	duck := open(t, "duckdb")
	duck.rows(t, untyped, "duckdb")
	for _, dialect := range []string{"bigquery", "clickhouse", "redshift", "snowflake", "spark", "trino", "tsql"} {
		lines(t, dialect+".sql", func(query, want string) {
			if got := duck.rows(t, query, dialect); got != want {
				t.Errorf("%s: %s\n got %s\nwant %s", dialect, query, got, want)
			}
		})
	}
}

// A query may be refused on the way, but if it comes back it has the same rows.
func TestRoundTripsKeepRows(t *testing.T) {
	duck := open(t, "duckdb")
	for _, dialect := range []string{"bigquery", "clickhouse", "redshift", "snowflake", "spark", "trino", "tsql"} {
		asked, answered := 0, 0
		lines(t, "duckdb.sql", func(query, _ string) {
			asked++
			got, want := duck.rows(t, query, "duckdb", dialect), duck.rows(t, query, "duckdb")
			if got == want {
				answered++
			} else if !strings.HasPrefix(got, "cannot translate") {
				t.Errorf("%s: %s\n got %s\nwant %s", dialect, query, got, want)
			}
		})
		if answered < asked*2/3 {
			t.Errorf("%s: only %d of %d queries came back", dialect, answered, asked)
		}
	}
}

func TestPostgresDividesASumByTheTypeThatDuckDBFinds(t *testing.T) {
	duck := open(t, "duckdb")
	duck.rows(t, untyped, "duckdb")
	query := "SELECT SUM(i) / 2, SUM(b) / 2, 3 * COALESCE(SUM(b), 0) / 2, SUM(i) / 2 / 2, SUM(f) / 2, SUM(SUM(i)) OVER () / 2 FROM untyped"
	if got, want := duck.rows(t, query, "postgres"), "1|1.5|4.5|0|1.25|1.5"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
