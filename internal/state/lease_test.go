package state

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/engine/enginetest"
)

func TestLeaseIsRenewedUntilItIsTaken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &Store{Engine: enginetest.New(t, "duckdb").Open(t, engine.Options{}), Schema: "weft", Now: time.Now}
		seen, err := store.Read(t.Context())
		must(t, err)
		must(t, store.Holding(t.Context(), seen, Claim{}, func(ctx context.Context) error {
			time.Sleep(3*leaseLife + time.Second)
			if leases, err := store.Leases(ctx); err != nil || leases[0].Stale() || ctx.Err() != nil {
				t.Errorf("the lease is not renewed: %+v, %v", leases, err)
			}
			must(t, store.read(ctx, func(c conn) error { return c.do("DELETE FROM {leases}") }))
			time.Sleep(leaseRenewal)
			if cause := context.Cause(ctx); !errors.Is(cause, ErrLeaseLost) {
				t.Errorf("the work goes on: %v", cause)
			}
			return nil
		}))
	})
}
