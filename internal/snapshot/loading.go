package snapshot

import "github.com/weftsql/weft/internal/interval"

// Loading is how a model takes in time. It is all that planning knows of the kinds.
type Loading string

// The ways of loading.
const (
	Never      Loading = ""            // has neither a table nor audits
	Once       Loading = "once"        // is complete when made: seeds and plain views
	Whole      Loading = "whole"       // is replaced whenever it is due
	ByInterval Loading = "by_interval" // each interval stands alone
	InOrder    Loading = "in_order"    // each interval builds on the ones before
	Merging    Loading = "merging"     // later intervals overwrite earlier ones, so they can be replayed in order
	Appending  Loading = "appending"   // loading an interval twice would count it twice
	History    Loading = "history"     // only moves forward
)

// Incremental reports whether the table's rows depend on which intervals were loaded.
func (l Loading) Incremental() bool { return l != Never && l != Once && l != Whole }

// Sequential reports whether an interval gives the right rows only after all earlier ones.
func (l Loading) Sequential() bool { return l.Incremental() && l != ByInterval }

// Accumulates reports whether rows cannot be traced back to the interval that brought them.
func (l Loading) Accumulates() bool { return l == Merging || l == Appending || l == History }

// Always is all of time.
var Always = interval.Set{{Start: interval.Beginning, End: interval.Forever}}

// Since is all of time from start on.
func Since(start interval.Time) interval.Set {
	return interval.NewSet(interval.Range{Start: start, End: interval.Forever})
}

// Until is all of time before end.
func Until(end interval.Time) interval.Set {
	return interval.NewSet(interval.Range{Start: interval.Beginning, End: end})
}
