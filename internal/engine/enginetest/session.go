package enginetest

import (
	"slices"
	"strings"
	"testing"

	"github.com/weftsql/weft/internal/engine"
)

// Exec runs statements, each of which must succeed.
func Exec(t testing.TB, s *engine.Session, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		if _, err := s.Exec(t.Context(), statement); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
}

// Expect checks the rows of a query, each written as its cells with | between. Fractions of a second that are zero
// are left out, since only some engines print them.
func Expect(t testing.TB, s *engine.Session, query string, want ...string) {
	t.Helper()
	rows, err := s.Fetch(t.Context(), query, 0)
	if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	var got []string
	for _, row := range rows.Cells {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = "NULL"; cell != nil {
				cells[i] = strings.TrimSuffix(*cell, ".000000")
			}
		}
		got = append(got, strings.Join(cells, "|"))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%s\n got %q\nwant %q", query, got, want)
	}
}

// EachSession runs a subtest with a session on a new database of every engine.
func EachSession(t *testing.T, test func(*testing.T, *engine.Session)) {
	Each(t, func(t *testing.T, database Database) { database.Session(t, func(s *engine.Session) { test(t, s) }) })
}

// Session opens the database and lends a session on it.
func (d Database) Session(t testing.TB, use func(*engine.Session)) {
	t.Helper()
	err := d.Open(t, engine.Options{}).Session(t.Context(), func(s *engine.Session) error {
		use(s)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
