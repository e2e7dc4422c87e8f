package execute

import (
	"context"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/interval"
	"github.com/weftsql/weft/internal/plan"
	"github.com/weftsql/weft/internal/snapshot"
)

// after gives the ledger as it will be once the days are in the table.
func (l *loader) after(days interval.Set) snapshot.Ledger {
	next := l.ledger
	next.Serial++
	switch {
	case !next.Created || next.Replace || !l.Table.Loading.Incremental():
		next.Audits = l.Snapshot.Audits
	case next.Audits != l.Snapshot.Audits:
		next.Audits = ""
	}
	next.Record(days)
	return next
}

func (l *loader) save(ctx context.Context, next snapshot.Ledger) error {
	if !l.run.rehearsal {
		var session *engine.Session
		if l.engine == l.run.State.Engine {
			session = l.table.Session
		}
		if err := l.run.State.SaveLedger(ctx, session, l.table.Name, next); err != nil {
			return err
		}
	}
	l.ledger = next
	return nil
}

// needsMarker reports whether a batch could land without its ledger entry, and do harm by landing again.
func (r *run) needsMarker(step *plan.Step) bool {
	if r.rehearsal || len(step.Batches) == 0 || r.State.Shares(r.engines[step.Table.Gateway], step.Table.Name) {
		return false
	}
	return step.Table.Loading.Accumulates() || r.Models.Get(step.Snapshot.Name).ReadsItself
}

// recoverBatch records a batch that landed just before a command died, and takes it off the pending ones.
func (l *loader) recoverBatch(ctx context.Context) (err error) {
	if !l.run.needsMarker(l.Step) {
		return nil
	}
	if l.marker, err = l.run.State.Marker(ctx, l.table.Session, l.table.Name); err != nil || !l.marker.Unrecorded(l.ledger) {
		return err
	}
	if err := l.save(ctx, l.after(plan.Completed(l.Table, l.marker.Batch))); err != nil {
		return err
	}
	l.table.Exists = true
	var rest []interval.Range
	for _, batch := range l.pending {
		rest = append(rest, interval.NewSet(batch).Minus(interval.NewSet(l.marker.Batch))...)
	}
	l.pending = rest
	return nil
}
