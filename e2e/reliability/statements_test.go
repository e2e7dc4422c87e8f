package reliability

import "testing"

// On MySQL, DDL commits whatever transaction is open.
func TestDDLInAPostStatementPublishesNoRejectedBatch(t *testing.T) {
	each(t, []layout{{"mysql", ""}}, func(w *world) {
		p := w.project(files{"models/m.sql": `MODEL (name shop.m, kind FULL, dialect mysql, audits (not_null(columns := (day))));
			SELECT NULLIF(@execution_ds, '` + date(3) + `') AS day;
			ALTER TABLE @this_model COMMENT 'loaded'`})
		w.deploy(p, "prod", 1)
		w.refused(run(t.Context(), p, 2), "not_null")
		w.expect("SELECT day FROM shop.m", date(2))
	})
}
