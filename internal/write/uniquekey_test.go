package write_test

import (
	"errors"
	"testing"

	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/write"
	"github.com/weftsql/weft/sql/parse"
)

func TestUniqueKeyUpserts(t *testing.T) {
	each(t, func(b *bench) {
		b.model(model.Kind{Name: model.UniqueKey, UniqueKey: b.expressions("shop", "item")})
		b.load(values("shop, item, n", "'a', 1, 1", "'a', 2, 2", "'a', NULL, 3"))
		b.load(values("shop, item, n", "'a', 1, NULL", "'a', NULL, 4", "'b', 1, 5"))
		b.reject(values("shop, item, n", "'a', 2, 9"))
		b.expect("SELECT * FROM w.t ORDER BY COALESCE(n, 0)", "a|1|NULL", "a|2|2", "a|NULL|4", "b|1|5")
		b.restate(values("shop, item, n", "'c', 1, 6"))
		b.expect("SELECT * FROM w.t", "c|1|6")
	})
}

func TestUniqueKeyMayBeAnExpression(t *testing.T) {
	each(t, func(b *bench) {
		b.model(model.Kind{Name: model.UniqueKey, UniqueKey: b.expressions("id % 10 + 1")})
		b.load(values("id", "11", "12"))
		b.load(values("id", "21"))
		b.expect("SELECT * FROM w.t ORDER BY 1", "12", "21")
	})
}

func TestDuplicateKeys(t *testing.T) {
	each(t, func(b *bench) {
		b.model(model.Kind{Name: model.UniqueKey, UniqueKey: b.expressions("sku")})
		row := func(sku, name string) string { return sku + ", " + name + ", " + b.json() }
		b.load(values("sku, name, doc", row("'mug'", "'x'"), row("'mug'", "'x'"), row("'cup'", "NULL"), row("'cup'", "NULL")))
		b.refuse(values("sku, name, doc", row("'mug'", "'y'"), row("'mug'", "'Y'")), "duplicate", "sku = mug", "unique_key")
		err := b.try(write.Batch{Query: values("sku, name, doc", row("'pot'", "'x'"), row("NULL", "'y'"), row("NULL", "NULL"))}, accept)
		if duplicate, ok := errors.AsType[*write.DuplicateKeyError](err); !ok || duplicate.Key != "sku = NULL" {
			b.Fatalf("got %v, want the NULL key refused", err)
		}
		b.load(values("sku, name, doc", row("'pot'", "'z'")))
		b.expect("SELECT sku, name FROM w.t ORDER BY 1", "cup|NULL", "mug|x", "pot|z")
	})
}

// json is a value of a type that has no equality on PostgreSQL.
func (b *bench) json() string {
	if b.engineIs("mysql") {
		return "JSON_ARRAY(1)"
	}
	return "CAST('[1]' AS JSON)"
}

func (b *bench) whenMatched(text string) {
	clauses, err := parse.PropertyValue("when_matched", text, b.options())
	b.must(err)
	b.m.Kind.WhenMatched = clauses.Kids
}

func TestWhenMatchedTakesTheFirstClauseThatHolds(t *testing.T) {
	each(t, func(b *bench) {
		b.model(model.Kind{Name: model.UniqueKey, UniqueKey: b.expressions("id")})
		b.whenMatched(`(WHEN MATCHED AND source.a = 0 THEN DELETE
			WHEN MATCHED AND source.a = 1 THEN UPDATE SET target.a = target.b, b = target.a
			WHEN MATCHED AND SOURCE.a > 1 THEN UPDATE SET target.b = source.b + target.b)`)
		b.load(values("id, a, b", "1, 5, 6", "2, 5, 6", "3, 5, 6", "4, 5, 6", "5, 5, 6"))
		b.load(values("id, a, b", "1, 0, 0", "2, 1, 0", "3, 2, 3", "4, NULL, 0", "6, 0, 0"))
		b.expect("SELECT * FROM w.t ORDER BY id", "2|6|5", "3|5|9", "4|5|6", "5|5|6", "6|0|0")

		b.whenMatched("(WHEN MATCHED THEN UPDATE SET target.c = 1)")
		b.refuse(values("id, a, b", "1, 1, 1"), "c, which is no column")
	})
}

func TestMergeFilterDecidesWhichRowsCanMatch(t *testing.T) {
	each(t, func(b *bench) {
		b.model(model.Kind{Name: model.UniqueKey, UniqueKey: b.expressions("id"), MergeFilter: b.expressions("target.n < 20 OR source.n = 99")[0]})
		b.load(values("id, n", "1, 10", "2, 20", "3, 30"))
		b.load(values("id, n", "1, 15", "2, 15", "3, 99", "4, 40"))
		b.expect("SELECT * FROM w.t ORDER BY id, n", "1|15", "2|15", "2|20", "3|99", "4|40")
	})
}

func TestPartitionsAreReplacedWhole(t *testing.T) {
	each(t, func(b *bench) {
		b.model(model.Kind{Name: model.Partition, PartitionedBy: b.expressions("ward", "shift % 2")})
		b.load(values("ward, shift, n", "'e', 1, 1", "'e', 3, 2", "'e', 2, 3", "NULL, 1, 4", "'w', 1, 5"))
		b.load(values("ward, shift, n", "'e', 5, 6", "NULL, 1, 7", "NULL, 1, 8"))
		b.load("SELECT * FROM w.t WHERE 1 = 0")
		b.reject(values("ward, shift, n", "'w', 1, 9"))
		b.expect("SELECT n FROM w.t ORDER BY n", "3", "5", "6", "7", "8")
	})
}

func TestQueryIsEvaluatedOnce(t *testing.T) {
	each(t, func(b *bench) {
		next := "nextval('w.tick')"
		if b.engineIs("mysql") {
			next = "nextval(w.tick)"
		}
		id := b.expressions("id")
		b.exec("CREATE TABLE w.one AS SELECT 1 AS n")
		for _, kind := range []model.KindName{model.Full, model.TimeRange, model.UniqueKey, model.Partition, model.Unmanaged, model.SCDByColumn} {
			b.exec("DROP TABLE IF EXISTS w.t", "DROP SEQUENCE IF EXISTS w.tick", "CREATE SEQUENCE w.tick")
			b.model(model.Kind{Name: kind, TimeColumn: "d", UniqueKey: id, PartitionedBy: id, History: validity})
			for range 2 {
				b.load(values("id, d, n", "1, DATE '2024-01-01', "+next) + " FROM w.one")
			}
			b.expect("SELECT MAX(n), "+next+" FROM w.t", "2|3")
		}
	})
}
