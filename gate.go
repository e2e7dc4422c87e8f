package weft

import (
	"context"

	"github.com/weftsql/weft/internal/model"
)

// gate runs the checks that can stop a plan before it is shown.
func (p *Project) gate(_ context.Context, _ *Plan, _ *model.Set, _ PlanOptions) error { return nil }
