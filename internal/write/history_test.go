package write_test

import (
	"testing"

	"github.com/weftsql/weft/internal/model"
)

var validity = model.History{ValidFrom: "since", ValidTo: "till"}

const epoch = "1970-01-01 00:00:00"

func day(n string) string { return "2024-01-0" + n + " 00:00:00" }

func at(n string) string { return "TIMESTAMP '" + day(n) + "'" }

func (b *bench) dimension(kind model.KindName, change func(*model.History)) {
	b.model(model.Kind{Name: kind, UniqueKey: b.expressions("id"), History: validity})
	change(&b.m.Kind.History)
}

// loadOn loads a batch whose execution time is a day of January.
func (b *bench) loadOn(n, query string) {
	b.Helper()
	b.during("2023-12-31", day(n))
	b.load(query)
}

func (b *bench) history(id string, versions ...string) {
	b.Helper()
	b.expect("SELECT v, since, till FROM w.t WHERE COALESCE(id, 0) = "+id+" ORDER BY since, till IS NULL", versions...)
}

func TestHistoryByTime(t *testing.T) {
	each(t, func(b *bench) {
		b.dimension(model.SCDByTime, func(h *model.History) { h.UpdatedAt, h.InvalidateHardDeletes = "u", true })
		b.loadOn("2", values("id, v, u", "1, 'a', "+at("1"), "2, 'a', "+at("1"), "3, 'a', "+at("1"), "4, 'a', "+at("1"), "NULL, 'a', "+at("1")))
		b.loadOn("4", values("id, v, u", "1, 'b', "+at("3"), "4, 'b', "+at("1"), "5, 'a', "+at("3"), "NULL, 'b', "+at("2")))
		last := values("id, v, u", "1, 'c', "+at("2"), "2, 'b', "+at("5"), "3, 'b', "+at("1"), "4, 'b', "+at("1"), "5, 'a', "+at("3"), "NULL, 'b', "+at("2"))
		b.loadOn("6", last)
		b.loadOn("7", last)
		b.reject(values("id, v, u", "1, 'z', "+at("9")))
		b.refuse(values("id, v, u", "1, 'y', "+at("8"), "1, 'z', "+at("9")), "duplicate", "id = 1")

		b.history("1", "a|"+epoch+"|"+day("3"), "b|"+day("3")+"|NULL") // an older update is none
		b.history("2", "a|"+epoch+"|"+day("4"), "b|"+day("5")+"|NULL") // deleted, and back after a gap
		b.history("3", "a|"+epoch+"|"+day("4"), "b|"+day("4")+"|NULL") // back with its old time, which must not overlap
		b.history("4", "a|"+epoch+"|NULL")
		b.history("5", "a|"+epoch+"|NULL")
		b.history("0", "a|"+epoch+"|"+day("2"), "b|"+day("2")+"|NULL")
	})
}

func TestHistoryByTimeKeepsDeletedRowsOpen(t *testing.T) {
	each(t, func(b *bench) {
		b.dimension(model.SCDByTime, func(h *model.History) { h.UpdatedAt, h.UpdatedAtAsValidFrom = "u", true })
		b.refuse(values("id, v", "1, 'a'"), "no column u")
		b.loadOn("2", values("id, v, u", "1, 'a', DATE '2024-01-01'"))
		b.loadOn("3", values("id, v, u", "2, 'a', DATE '2024-01-02'"))
		b.history("1", "a|"+day("1")+"|NULL")
		b.history("2", "a|"+day("2")+"|NULL")
	})
}

func TestHistoryByColumn(t *testing.T) {
	each(t, func(b *bench) {
		b.dimension(model.SCDByColumn, func(h *model.History) { h.Watched, h.InvalidateHardDeletes = b.expressions("v"), true })
		b.loadOn("2", values("id, v, note", "1, 'a', 1", "2, NULL, 1", "3, 'a', 1", "4, 'a', 1", "5, NULL, 1", "7, 'a', 1"))
		b.loadOn("3", values("id, v, note", "1, NULL, 1", "2, 'b', 1", "3, 'a', 2", "5, NULL, 1", "6, 'a', 1", "7, 'A', 1"))
		b.history("1", "a|"+epoch+"|"+day("3"), "NULL|"+day("3")+"|NULL")
		b.history("2", "NULL|"+epoch+"|"+day("3"), "b|"+day("3")+"|NULL")
		b.expect("SELECT note FROM w.t WHERE id = 3", "1")
		b.history("4", "a|"+epoch+"|"+day("3"))
		b.history("5", "NULL|"+epoch+"|NULL")
		b.history("6", "a|"+day("3")+"|NULL")
		b.history("7", "a|"+epoch+"|"+day("3"), "A|"+day("3")+"|NULL")
	})
}

func TestHistoryOfAllColumns(t *testing.T) {
	each(t, func(b *bench) {
		b.dimension(model.SCDByColumn, func(h *model.History) { h.ExecutionTimeAsValidFrom, h.TimeType = true, "DATE" })
		b.loadOn("2", values("id, v, doc", "1, 'a', "+b.json()))
		b.loadOn("3", values("id, v, doc", "1, 'a', "+b.json()))
		b.loadOn("4", values("id, v, doc", "1, 'b', "+b.json()))
		b.history("1", "a|2024-01-02|2024-01-04", "b|2024-01-04|NULL")
	})
}

func TestHistoryFromDailySnapshots(t *testing.T) {
	each(t, func(b *bench) {
		b.dimension(model.SCDByColumn, func(h *model.History) { h.Watched, h.UpdatedAt = b.expressions("v"), "ds" })
		for _, row := range []string{"1, '2024-01-01'", "2, '2024-01-02'", "2, '2024-01-03'", "1, '2024-01-01'"} {
			b.loadOn("9", values("id, v, ds", "1, "+row))
		}
		b.history("1", "1|"+epoch+"|"+day("2"), "2|"+day("2")+"|NULL")
	})
}
