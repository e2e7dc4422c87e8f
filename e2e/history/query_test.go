package history

import (
	"fmt"
	"slices"
	"strings"
)

// query is a SELECT from left, perhaps joined to right, perhaps set against a second SELECT from right. Its result
// never depends on the order of rows.
type query struct {
	left, right string
	join        string // one of joins, or ""
	on          term   // a further condition of the join
	where       term
	qualify     term
	star        string // a form of l.*, or ""
	columns     []column
	group       string // a form of GROUP BY, or ""
	distinct    bool
	operator    string // a set operator, or ""
	limit       int
	limitBy     int // the position that orders the rows first

	filtersDays bool // a time-range model has a filter of its own
	style       int  // aliases, qualifiers and CTEs, which change nothing
}

type column struct {
	name      string
	term      term
	aggregate string // under GROUP BY; without one the column is a key
	other     string // the column of right that a set operation puts under it
}

// term is a form in which $l and $r are the aliases, $x is a column of left and $y one of right, or without a join of
// left too. $z is a column of right in a subquery, and $p the output column before.
type term struct {
	form    string
	x, y, z string
	n       int
}

var (
	joins     = []string{"", "JOIN", "LEFT JOIN", "NATURAL JOIN", "SEMI JOIN", "ANTI JOIN"}
	stars     = []string{"$l.*", "$l.* EXCLUDE (a)", "$l.* REPLACE ($l.a + 1 AS a)", "$l.* RENAME (a AS f)"}
	groups    = []string{"", "ALL", "positions", "ROLLUP"}
	operators = []string{"", "UNION ALL", "UNION", "EXCEPT", "INTERSECT ALL", "UNION ALL BY NAME"}
	values    = []string{
		"$x", "$x", "$y", "$y", "$x + $n", "$x + $y", "COALESCE($y, $n)", "$x * $y % 5", "$n",
		"CASE WHEN $x > $n THEN $y END", "(hash($l::VARCHAR) % 7)::INT", "(hash($l::VARCHAR) % 5)::INT",
		"list_sum(list_transform([$x, $n], v -> v + $y))",
		"(SELECT MAX(s.$z) FROM $right AS s WHERE s.day = $l.day AND s.k = $l.k)",
		"(SELECT COUNT(*) FROM $right AS s WHERE s.day = $l.day AND s.$z > $l.k)",
	}
	// These cannot stand inside an aggregate.
	rowValues = []string{
		"SUM($x) OVER (PARTITION BY $l.day ORDER BY $y)", "RANK() OVER (PARTITION BY $l.day ORDER BY $x)",
		"COUNT(*) OVER w", "MAX($x) OVER ()", "UNNEST([$x, $n])", "$p + $n",
	}
	conditions = []string{
		"", "$x > $n", "$x <> $y", "$y IS NOT NULL", "$l.k <> $n",
		"EXISTS (SELECT * FROM $right AS s WHERE s.day = $l.day AND s.$z = $l.k)",
		"$x IN (SELECT s.$z FROM $right AS s WHERE s.day = $l.day)",
	}
	joinConditions = []string{"", "$l.$X <= $r.$z", "$l.$X > $r.$z", "$r.$z > $n"}
	qualifies      = []string{"", "RANK() OVER (PARTITION BY $l.day ORDER BY $l.$X) <= 2"}
)

func (q query) showsRight() bool {
	return q.join != "" && q.join != "SEMI JOIN" && q.join != "ANTI JOIN"
}

// shape gives the shape of the query's result, and reports whether the query is valid.
func (q query) shape(shapes map[string]shape) (shape, bool) {
	left, hasLeft := shapes[q.left]
	right, hasRight := shapes[q.right]
	names, ok := q.starColumns(left.columns)
	for i, c := range q.columns {
		ok = ok && !slices.Contains(names, c.name) && q.fits(i) && (q.operator == "" || slices.Contains(right.columns, c.other))
		names = append(names, c.name)
	}
	readsRight := q.join != "" || q.operator != "" || q.uses("$right")
	daily := left.daily && (right.daily || !readsRight) && q.limit == 0 && !q.uses("OVER ()")
	return shape{names, q.repeats(left, right), daily}, ok && hasLeft && hasRight && q.findsColumns(left, right) &&
		len(names) > 0 && q.limitBy <= len(names)+2 &&
		(q.star == "" || q.group == "" && q.operator == "") && (q.group == "" || q.qualify.form == "")
}

func (q query) terms() []term {
	terms := []term{q.on, q.where, q.qualify}
	for _, c := range q.columns {
		terms = append(terms, c.term)
	}
	return terms
}

func (q query) uses(text string) bool {
	return slices.ContainsFunc(q.terms(), func(t term) bool { return t.uses(text) })
}

// fits reports whether the form of a column may stand where it does.
func (q query) fits(at int) bool {
	c := q.columns[at]
	switch {
	case q.group != "":
		return !slices.Contains(rowValues, c.term.form) && (c.aggregate != "" || !c.term.uses("SELECT"))
	case c.term.uses("$p"): // an alias cannot stand for a subquery or UNNEST, nor be told from a column on both sides
		return at > 0 && q.join == "" && !q.columns[at-1].term.uses("SELECT") && !q.columns[at-1].term.uses("UNNEST")
	}
	return true
}

func (q query) findsColumns(left, right shape) bool {
	second := left
	if q.showsRight() {
		second = right
	}
	return !slices.ContainsFunc(q.terms(), func(t term) bool {
		return (t.uses("$x") || t.uses("$X")) && !slices.Contains(left.columns, t.x) ||
			t.uses("$y") && !slices.Contains(second.columns, t.y) || t.uses("$z") && !slices.Contains(right.columns, t.z)
	})
}

func (q query) repeats(left, right shape) int {
	repeats, keys := left.repeats, 0
	if q.showsRight() {
		repeats *= right.repeats
	}
	for _, c := range q.columns {
		if c.term.uses("UNNEST") {
			repeats *= 2
		}
		if c.aggregate == "" {
			keys++
		}
	}
	if q.group != "" && keys == 0 {
		repeats = 1
	}
	if q.group == "ROLLUP" {
		repeats *= keys + 1
	}
	if q.operator != "" {
		repeats += right.repeats
	}
	return repeats
}

func (q query) starColumns(all []string) (columns []string, ok bool) {
	at := slices.Index(all, "a")
	switch columns = slices.Clone(all); {
	case q.star == "":
		return nil, true
	case q.star == stars[0]:
		return columns, true
	case at < 0:
		return nil, false
	case strings.Contains(q.star, "EXCLUDE"):
		return slices.Delete(columns, at, at+1), true
	case strings.Contains(q.star, "RENAME"):
		columns[at] = "f"
		return columns, !slices.Contains(all, "f")
	}
	return columns, true
}

func (t term) uses(text string) bool { return strings.Contains(t.form, text) }

func (q query) term(t term, previous string) string {
	x, y := "$l."+t.x, "$l."+t.y
	if q.showsRight() {
		y = "$r." + t.y
	} else if q.join == "" && q.style&1 != 0 {
		x, y = t.x, t.y
	}
	return strings.NewReplacer("$x", x, "$X", t.x, "$y", y, "$z", t.z, "$n", fmt.Sprint(t.n), "$p", previous).Replace(t.form)
}

// text gives the SQL. days is what follows a day column to filter it, or "".
func (q query) text(days string) string {
	with, left := "", q.left
	if q.style&2 != 0 {
		with, left = "WITH input AS (SELECT * FROM "+q.left+")\n", "input"
	}
	sql := with + q.selectList() + "\nFROM " + left + " AS $l" + q.joinText()
	if days != "" {
		sql += "\nWHERE $l.day" + days
	} else {
		sql += "\nWHERE TRUE"
	}
	if q.where.form != "" {
		sql += " AND " + q.term(q.where, "")
	}
	sql += q.groupText()
	if slices.ContainsFunc(q.columns, func(c column) bool { return c.term.uses("OVER w") }) {
		sql += "\nWINDOW w AS (PARTITION BY $l.day, $l.k)"
	}
	if q.qualify.form != "" {
		sql += "\nQUALIFY " + q.term(q.qualify, "")
	}
	sql += q.setText(days)
	if q.limit > 0 { // the whole row breaks ties
		sql = fmt.Sprintf("SELECT * FROM (%s) AS ranked ORDER BY %d, ranked::VARCHAR LIMIT %d", sql, q.limitBy, q.limit)
	}
	l, r := "l", "r"
	if q.style&4 != 0 {
		l, r = "r", "l"
	}
	return strings.NewReplacer("$right", q.right, "$l", l, "$r", r).Replace(sql)
}

func (q query) selectList() string {
	list := []string{"$l.day", "$l.k"}
	if q.star != "" {
		list = []string{q.star}
	}
	previous := ""
	for _, c := range q.columns {
		value := q.term(c.term, previous)
		if q.group != "" && c.aggregate != "" {
			value = c.aggregate + "(" + value + ")"
		}
		list, previous = append(list, value+" AS "+c.name), c.name
	}
	if q.distinct {
		return "SELECT DISTINCT " + strings.Join(list, ", ")
	}
	return "SELECT " + strings.Join(list, ", ")
}

func (q query) joinText() string {
	if q.join == "" {
		return ""
	}
	sql := "\n" + q.join + " $right AS $r"
	switch {
	case q.join == "NATURAL JOIN":
		return sql
	case q.on.form == "":
		return sql + " USING (day, k)"
	}
	return sql + " ON $l.day = $r.day AND $l.k = $r.k AND " + q.term(q.on, "")
}

func (q query) groupText() string {
	var keys []string
	for i, c := range q.columns {
		if c.aggregate == "" {
			keys = append(keys, fmt.Sprint(i+3))
		}
	}
	switch {
	case q.group == "":
		return ""
	case q.group == "ALL":
		return "\nGROUP BY ALL"
	case q.group == "ROLLUP" && keys != nil:
		keys = []string{"ROLLUP (" + strings.Join(keys, ", ") + ")"}
	}
	return "\nGROUP BY " + strings.Join(append([]string{"1", "2"}, keys...), ", ")
}

func (q query) setText(days string) string {
	if q.operator == "" {
		return ""
	}
	list := []string{"day", "k"}
	for _, c := range q.columns {
		list = append(list, "o."+c.other+" AS "+c.name)
	}
	if strings.HasSuffix(q.operator, "BY NAME") {
		slices.Reverse(list)
	}
	sql := "\n" + q.operator + "\nSELECT " + strings.Join(list, ", ") + " FROM $right AS o"
	if days != "" {
		sql += " WHERE day" + days
	}
	return sql
}
