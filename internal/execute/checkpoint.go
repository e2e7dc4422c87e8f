package execute

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/weftsql/weft/internal/engine"
)

// An embedded engine keeps about half a megabyte for each table that was written since its last checkpoint, and makes
// none while transactions overlap. A checkpoint takes time for every table there is, so their number is bounded.
const (
	leastBetweenCheckpoints = 60
	mostCheckpoints         = 16
)

// checkpoints pauses the steps now and then to let the engine make one.
type checkpoints struct {
	engine *engine.Engine
	every  int64
	taken  atomic.Int64
	quiet  sync.RWMutex
}

func (r *run) newCheckpoints() *checkpoints {
	return &checkpoints{engine: r.engines[""], every: int64(max(leastBetweenCheckpoints, len(r.snapshots)/mostCheckpoints))}
}

func (c *checkpoints) around(ctx context.Context, step func() error) error {
	statement := c.engine.Traits().Checkpoint
	if statement != "" && !c.engine.IsRehearsal() && c.taken.Add(1)%c.every == 0 {
		c.quiet.Lock()
		// It only saves memory, so its failure is no reason to stop.
		_ = c.engine.Session(ctx, func(s *engine.Session) error { return s.Script(ctx, statement) })
		c.quiet.Unlock()
	}
	c.quiet.RLock()
	defer c.quiet.RUnlock()
	return step()
}
