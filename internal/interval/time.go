// Package interval is the arithmetic of time: instants, sets of ranges, units and cron schedules.
package interval

import "time"

// Time is microseconds since 1970 in UTC. It is an integer so that ==, min and max work.
type Time int64

// Beginning and Forever lie before and after any real time, and are safe to Floor and Add.
const (
	Beginning Time = -62135596800 * second // 0001-01-01
	Forever   Time = 253370764800 * second // 9999-01-01
)

const (
	second Time = 1e6
	minute      = 60 * second
	hour        = 60 * minute
	day         = 24 * hour
)

// Of converts from the standard library's time.
func Of(t time.Time) Time { return Time(t.UnixMicro()) }

// Std converts to the standard library's time, in UTC.
func (t Time) Std() time.Time { return time.UnixMicro(int64(t)).UTC() }

// String gives the date, and the time of day unless it is midnight.
func (t Time) String() string {
	if t.isMidnight() {
		return t.Std().Format(time.DateOnly)
	}
	return t.Std().Format(time.DateTime)
}

func (t Time) isMidnight() bool { return t%day == 0 }

// truncate rounds down to a multiple of step, before 1970 too.
func (t Time) truncate(step Time) Time { return t - (t%step+step)%step }

// Range is the time from Start up to, but without, End.
type Range struct{ Start, End Time }

// Empty reports whether the range holds no instant.
func (r Range) Empty() bool { return r.End <= r.Start }

// String gives the range as users say it, with its last day or second included.
func (r Range) String() string {
	if r.Start.isMidnight() && r.End.isMidnight() {
		return r.Start.String() + " - " + (r.End - day).String()
	}
	return r.Start.Std().Format(time.DateTime) + " - " + (r.End - 1).Std().Format(time.DateTime)
}
