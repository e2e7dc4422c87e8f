package history

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Every relation has the columns day and k, and some whole numbers.
const (
	events = "raw.events" // read by the first model only, so that restating that one follows a correction
	items  = "raw.items"
	prices = "shop.prices" // the seed
)

// The kinds of model. Both of the last have a unique key.
const (
	view      = "VIEW"
	embedded  = "EMBEDDED"
	full      = "FULL"
	timeRange = "time range"
	byDayAndK = "key of day and k"
	latestByK = "key of k"
)

// project is a version of the files. It is never changed: an edit makes a copy.
type project struct {
	models []model        // parents first
	starts map[string]int // the day of January on which each model starts
	price  int            // decides the cells of the seed
}

type model struct {
	name, kind      string
	lookback, batch int
	owner           int
	query
}

func (m model) incremental() bool { return m.kind == timeRange || m.keyed() }
func (m model) keyed() bool       { return m.kind == byDayAndK || m.kind == latestByK }

func (p project) clone() project {
	p.models, p.starts = slices.Clone(p.models), maps.Clone(p.starts)
	for i := range p.models {
		p.models[i].columns = slices.Clone(p.models[i].columns)
	}
	return p
}

// shape is what a reader must know of a relation.
type shape struct {
	columns []string // but for day and k
	repeats int      // at most so many rows for a day and a k
	daily   bool     // the rows of a day never change once they are there
}

// shapes gives the shape of each relation, or nil unless the project is valid and no incremental model reads rows
// that may change under it.
func (p project) shapes() map[string]shape {
	shapes := map[string]shape{
		events: {[]string{"a", "b", "c"}, 2, true},
		items:  {[]string{"b", "d"}, 1, true},
		prices: {[]string{"a", "e"}, 1, true},
	}
	for _, m := range p.models {
		s, ok := m.shape(shapes)
		if !ok || s.repeats > 40 || m.incremental() && !s.daily || m.keyed() && s.repeats > 1 {
			return nil
		}
		s.daily = s.daily && m.kind != latestByK
		shapes[m.name] = s
	}
	return shapes
}

// files gives the text of each file, by its path.
func (p project) files() map[string]string {
	files := map[string]string{
		"models/prices.sql": "MODEL (name " + prices + ", kind SEED (path '../prices.csv'), columns (day DATE, k INT, a INT, e INT));",
		"prices.csv":        "day,k,a,e\n",
	}
	for _, row := range p.seedRows() {
		files["prices.csv"] += fmt.Sprintf("%s,%d,%d,%d\n", row...)
	}
	for _, m := range p.models {
		files["models/"+m.name+".sql"] = m.file(p.starts[m.name])
	}
	return files
}

func (m model) file(start int) string {
	return fmt.Sprintf("MODEL (name %s, kind %s, start '%s', owner o%d);\n%s\n",
		m.name, m.kindText(), day(start), m.owner, m.sql("@start_date", "@end_date"))
}

func (p project) seedRows() (rows [][]any) {
	for d := 1; d <= lastDay; d++ {
		rows = append(rows, []any{day(d), d % 3, (d + p.price) % 5, d % 4})
	}
	return rows
}

func (m model) kindText() string {
	options := fmt.Sprint("lookback ", m.lookback)
	if m.batch > 0 {
		options += fmt.Sprint(", batch_size ", m.batch)
	}
	switch m.kind {
	case timeRange:
		return "INCREMENTAL_BY_TIME_RANGE (time_column day, " + options + ")"
	case byDayAndK:
		return "INCREMENTAL_BY_UNIQUE_KEY (unique_key (day, k), " + options + ")"
	case latestByK:
		return "INCREMENTAL_BY_UNIQUE_KEY (unique_key k, " + options + ")"
	}
	return m.kind
}

// sql gives the model's query for the days from first to last.
func (m model) sql(first, last string) string {
	if m.keyed() || m.kind == timeRange && m.filtersDays {
		return m.text(fmt.Sprintf(" BETWEEN %s AND %s", first, last))
	}
	return m.text("")
}

// direct gives statements that build the project, up to the day before today, with no help from weft.
func (p project) direct(today int) []string {
	var rows []string
	for _, row := range p.seedRows() {
		rows = append(rows, fmt.Sprintf("(DATE '%s', %d, %d, %d)", row...))
	}
	script := []string{fmt.Sprintf("CREATE OR REPLACE TABLE %s AS FROM (VALUES %s) t(day, k, a, e)", prices, strings.Join(rows, ", "))}
	for _, m := range p.models {
		first, last := "DATE '"+day(p.starts[m.name])+"'", "DATE '"+day(today-1)+"'"
		sql := m.sql(first, last)
		if m.incremental() {
			sql = fmt.Sprintf("FROM (%s) WHERE day BETWEEN %s AND %s", sql, first, last)
		}
		if m.kind == latestByK {
			sql += " QUALIFY day = MAX(day) OVER (PARTITION BY k)"
		}
		script = append(script, fmt.Sprintf("CREATE OR REPLACE TABLE %s AS %s", m.name, sql))
	}
	return script
}

// published lists the relations that production shows.
func (p project) published() []string {
	names := []string{prices}
	for _, m := range p.models {
		if m.kind != embedded {
			names = append(names, m.name)
		}
	}
	return names
}

const lastDay = 14

func day(n int) string { return fmt.Sprintf("2024-01-%02d", n) }

var sources = fmt.Sprintf(`CREATE SCHEMA IF NOT EXISTS raw;
CREATE OR REPLACE TABLE raw.events AS
SELECT DATE '2024-01-01' + d::INT AS day, (i %% 3)::INT AS k, ((d * 3 + i * 5) %% 7)::INT AS a,
  NULLIF((d + i * 2) %% 5, 0)::INT AS b, ((d * i) %% 3)::INT AS c
FROM range(%[1]d) x(d), range(5) y(i) WHERE (d + i) %% 6 > 0;
CREATE OR REPLACE TABLE raw.items AS
SELECT DATE '2024-01-01' + n::INT AS day, i::INT AS k, ((n + i) %% 4)::INT AS b, ((n * 2 + i) %% 6)::INT AS d
FROM range(%[1]d) x(n), range(3) y(i) WHERE (n + i) %% 5 > 0;`, lastDay)
