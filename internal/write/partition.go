package write

import "context"

// replacePartitions deletes each partition that the batch touches, the one of NULLs too, and inserts the batch.
func (l *load) replacePartitions(ctx context.Context) error {
	if l.empty {
		return l.Session.Script(ctx, l.insert(l.target, l.rows()))
	}
	k, err := l.key(l.kind.PartitionedBy)
	if err != nil {
		return err
	}
	stage, statements := l.stage("weft_batch", l.rows())
	return l.Session.Script(ctx, append(statements, l.deleteKeys(stage, k), l.insert(l.target, stage), l.spell.DropTemporary(stage))...)
}

// deleteKeys deletes the stored rows whose keys are among the staged ones.
func (l *load) deleteKeys(stage string, k key) string {
	list, references := numbered(k.source, "source")
	keys, match := l.lookup("(SELECT DISTINCT "+list+" FROM "+stage+" AS source)", "source", references, k.target)
	return l.spell.DeleteJoined(l.target, keys, match)
}
