package history

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// editor makes random valid changes to projects.
type editor struct {
	*rand.Rand
	made int // models so far
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

var columnNames = []string{"a", "b", "c", "d", "e", "f"}

func (e *editor) newProject() project {
	p := project{starts: map[string]int{}}
	for range 3 + e.IntN(3) {
		p = e.add(p)
	}
	return p
}

// edit makes one change.
func (e *editor) edit(p project) project {
	switch at := e.IntN(len(p.models)); e.IntN(16) {
	case 0:
		return e.add(p)
	case 1:
		if smaller := p.clone(); at > 0 {
			if smaller.models = slices.Delete(smaller.models, at, at+1); smaller.shapes() != nil {
				return smaller
			}
		}
	case 2:
		p.price++
		return p
	case 3, 4: // only earlier: a later start keeps the days before it
		p = p.clone()
		name := p.models[at].name
		p.starts[name] = max(1, p.starts[name]-1-e.IntN(2))
		return p
	}
	// Early models have the most readers.
	return e.change(p, min(e.IntN(len(p.models)), e.IntN(len(p.models))))
}

// add appends a copy of some relation, and changes it a few times.
func (e *editor) add(p project) project {
	p = p.clone()
	m := model{name: fmt.Sprint("shop.m", e.made), kind: full, query: query{left: events, right: items, style: e.IntN(8)}}
	if e.made++; len(p.models) > 0 {
		m.left, m.right = pick(e.Rand, p.models[len(p.models)-1].name, e.parent(p.models)), e.parent(p.models)
	}
	for _, name := range p.shapes()[m.left].columns {
		if m.columns == nil || e.IntN(3) > 0 {
			m.columns = append(m.columns, column{name: name, term: term{form: "$x", x: name}, aggregate: "SUM"})
		}
	}
	p.models, p.starts[m.name] = append(p.models, m), pick(e.Rand, 1, 1, 2, 3, 4)
	at := len(p.models) - 1
	for range e.IntN(4) {
		p = e.change(p, at)
	}
	return e.retry(p, at, e.changeKind)
}

func (e *editor) parent(earlier []model) string {
	if len(earlier) == 0 || e.IntN(6) == 0 {
		return pick(e.Rand, items, prices)
	}
	return pick(e.Rand, earlier...).name
}

func (e *editor) change(p project, at int) project {
	return e.retry(p, at, pick(e.Rand, e.changeColumns, e.changeColumns, e.changeColumns, e.changeRows, e.changeRows, e.changeKind))
}

// retry changes a model until the project is valid and different. It gives up in the end.
func (e *editor) retry(p project, at int, change func(m *model, earlier []model)) project {
	for range 200 {
		changed := p.clone()
		m := &changed.models[at]
		change(m, p.models[:at])
		if changed.shapes() != nil && fmt.Sprint(*m) != fmt.Sprint(p.models[at]) {
			return changed
		}
	}
	return p
}

func (e *editor) term(forms ...string) term {
	return term{pick(e.Rand, forms...), e.columnName(), e.columnName(), e.columnName(), e.IntN(4)}
}

func (e *editor) columnName() string { return pick(e.Rand, columnNames...) }

func (e *editor) changeColumns(m *model, _ []model) {
	fresh := column{e.columnName(), e.term(slices.Concat(values, rowValues)...), pick(e.Rand, "", "SUM", "MAX", "COUNT"), e.columnName()}
	if len(m.columns) == 0 || e.IntN(4) == 0 {
		m.columns = slices.Insert(m.columns, e.IntN(len(m.columns)+1), fresh)
		return
	}
	at, other := e.IntN(len(m.columns)), e.IntN(len(m.columns))
	switch c := &m.columns[at]; e.IntN(12) {
	case 0:
		m.columns = slices.Delete(m.columns, at, at+1)
	case 1:
		*c, m.columns[other] = m.columns[other], *c
	case 2:
		c.name, m.columns[other].name = m.columns[other].name, c.name
	case 3:
		c.aggregate, c.other = fresh.aggregate, fresh.other
	case 4, 5: // the same form, perhaps the other side of a join
		c.term.x, c.term.y, c.term.z = fresh.term.x, fresh.term.y, fresh.term.z
	case 6:
		c.term = term{form: pick(e.Rand, "$x", "$y"), x: c.name, y: c.name}
	default:
		c.term = fresh.term
	}
}

func (e *editor) changeRows(m *model, earlier []model) {
	switch e.IntN(12) {
	case 0:
		if len(earlier) > 0 {
			m.left = e.parent(earlier)
		}
	case 1, 2:
		m.right, m.join, m.on = pick(e.Rand, m.left, m.right, e.parent(earlier)), pick(e.Rand, joins...), e.term(joinConditions...)
		if m.right == events {
			m.right = items
		}
	case 3, 4:
		m.where = e.term(conditions...)
	case 5:
		m.qualify = e.term(qualifies...)
	case 6:
		if m.star = pick(e.Rand, append(stars, "")...); e.IntN(2) == 0 {
			m.columns = nil
		}
	case 7:
		m.group = pick(e.Rand, groups...)
	case 8:
		m.distinct = !m.distinct
	case 9:
		m.operator = pick(e.Rand, operators...)
		for i := range m.columns {
			m.columns[i].other = pick(e.Rand, m.columns[i].name, e.columnName())
		}
	case 10:
		m.limit, m.limitBy = pick(e.Rand, 0, 5, 9), 3+e.IntN(2)
	case 11:
		m.style, m.owner = e.IntN(8), e.IntN(2)
	}
}

func (e *editor) changeKind(m *model, earlier []model) {
	m.kind = pick(e.Rand, full, full, timeRange, timeRange, timeRange)
	if len(earlier) > 0 {
		m.kind = pick(e.Rand, m.kind, m.kind, m.kind, view, view, embedded, pick(e.Rand, byDayAndK, latestByK))
	}
	if m.keyed() && m.group == "" {
		m.group = "ALL"
	}
	m.lookback, m.batch, m.filtersDays = pick(e.Rand, 0, 0, 1, 2), pick(e.Rand, 0, 0, 0, 3), e.IntN(2) == 0
}
