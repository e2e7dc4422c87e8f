package write

import "context"

// replaceAll rewrites a table that must stay the same object, as views depend on it or its own query reads it.
func (l *load) replaceAll(ctx context.Context) error {
	if l.Model.ReadsItself && !l.empty {
		stage, statements := l.stage("weft_batch", l.rows())
		return l.Session.Script(ctx, append(statements, "DELETE FROM "+l.target, l.insert(l.target, stage), l.spell.DropTemporary(stage))...)
	}
	if err := l.clear(ctx); err != nil {
		return err
	}
	return l.Session.Script(ctx, l.insert(l.target, l.rows()))
}
