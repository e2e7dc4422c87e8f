// Package modules offers templates the commonly used parts of Python's datetime, pytz, re and itertools.
package modules

import (
	"sync"
	"time"

	"github.com/weftsql/weft/internal/jinja/value"
)

// New makes dbt's `modules` object. The clock answers now() and today(); times without a zone are taken as UTC.
// The result is immutable, so goroutines may share it.
func New(clock func() time.Time) value.Object {
	return value.Attrs{
		"datetime":  datetimeModule(clock),
		"pytz":      pytzModule(),
		"re":        sharedRe(),
		"itertools": itertoolsModule,
	}
}

var sharedRe = sync.OnceValue(reModule)

// class is a constructor that also has attributes.
type class struct {
	value.Func
	value.Attrs
}
