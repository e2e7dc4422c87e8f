package history

import (
	"testing"

	"github.com/weftsql/weft/internal/signature"
)

// Nothing is deployed here, so that many more edits can be tried: a whole history seldom changes just the column that
// a reader uses in just one clause.
func TestEqualDigestsMeanEqualRows(t *testing.T) {
	eachHistory(t, func(h *history) {
		h.today = lastDay
		first, seen := h.newProject(), map[string]string{}
		if h.IntN(2) == 0 { // the rows of a day and a k then differ in the column a alone
			h.changeSources("UPDATE " + events + " SET b = k")
			first = h.retry(first, 0, h.tieRowsToValues)
		}
		h.checkDigests(first, seen)
		for at, m := range first.models[:len(first.models)-1] {
			for i := range m.columns {
				h.checkDigests(h.retry(first, at, func(m *model, _ []model) { h.revalue(&m.columns[i]) }), seen)
			}
			for _, try := range []change{h.changeColumns, h.changeColumns, h.changeSide, h.changeRows()} {
				h.checkDigests(h.retry(first, at, try), seen)
			}
		}
	})
}

// checkDigests fails if a model has other contents than it was seen to have under the same digest.
func (h *history) checkDigests(p project, seen map[string]string) {
	h.write(p.files())
	opened := h.open()
	models, err := opened.Models()
	h.must(err)
	h.must(opened.Close())
	signatures, contents := signature.All(models), h.expect(p)
	for i, name := range p.published() {
		m, err := models.Find(name)
		h.must(err)
		key := name + signatures[m.Name].Digest()
		if before, ok := seen[key]; ok && before != contents[i] {
			h.Fatalf("%s would keep\n%s\n\nand should hold\n%s", name, before, contents[i])
		}
		seen[key] = contents[i]
	}
}

// tieRowsToValues makes a model's rows depend on columns that it only passes on.
func (e *editor) tieRowsToValues(m *model, _ []model) {
	switch e.IntN(3) {
	case 0:
		m.distinct = true
	case 1:
		m.kind, m.limit, m.limitBy = full, 9, 3
	default:
		m.group = pick(e.Rand, groups...)
		for i := range m.columns {
			m.columns[i].aggregate = ""
		}
	}
}
