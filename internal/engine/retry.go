package engine

import (
	"context"
	"math/rand/v2"
	"time"
)

const (
	retryAttempts = 7
	firstBackOff  = 100 * time.Millisecond
)

// Retry lends a connection like Session, and after a transient error waits and calls use again with another.
// It is for work that can be repeated: one transaction, or statements that are idempotent.
func (e *Engine) Retry(ctx context.Context, use func(*Session) error) error {
	for attempt, pause := 1, firstBackOff; ; attempt, pause = attempt+1, 2*pause {
		connected := false
		err := e.Session(ctx, func(s *Session) error {
			connected = true
			return use(s)
		})
		// Session has already been patient about connecting.
		if err == nil || !connected || attempt == retryAttempts || !e.Transient(err) {
			return err
		}
		if Sleep(ctx, pause/2+rand.N(pause)) != nil {
			return err
		}
	}
}

// Sleep waits between two attempts, unless the context ends first.
func Sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
