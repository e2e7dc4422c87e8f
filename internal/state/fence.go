package state

import (
	"context"
	"errors"
)

// A command that was paused for longer than its lease does not know that another has taken over. So the context of
// its work names the lease, and every write of the state first makes sure that the lease is still stored.

// ErrLeaseLost says that a command's lease was given to another.
var ErrLeaseLost = errors.New("the lease ran out and another command may have taken over, so nothing more was written")

// leaseInContext is the key under which a context holds a lease's.
type leaseInContext struct{}

// lease gives the key of the lease that the work is done under, or "" if there is none that could be lost.
func (s *Store) lease(ctx context.Context) string {
	if key, ok := ctx.Value(leaseInContext{}).(string); ok && !s.Engine.Traits().Exclusive {
		return key
	}
	return ""
}

// Fence gives ErrLeaseLost if the context's lease was taken over. It is for writes to a warehouse.
func (s *Store) Fence(ctx context.Context) error {
	return s.read(ctx, conn.fence)
}

func (c conn) fence() error {
	key := c.lease(c.ctx)
	if key == "" {
		return nil
	}
	held := false
	err := c.query("SELECT 1 FROM {leases} WHERE id = ?", []any{key}, func(scan scanner) error { return scan(&held) })
	if err == nil && !held {
		return ErrLeaseLost
	}
	return err
}
