package interval

import (
	"fmt"
	"strings"
	"time"
)

// Unit is the length of a model's intervals. The zero Unit counts days.
type Unit string

// The units, shortest first. Weeks start on Monday.
const (
	FiveMinute  Unit = "five_minute"
	QuarterHour Unit = "quarter_hour"
	HalfHour    Unit = "half_hour"
	Hour        Unit = "hour"
	Day         Unit = "day"
	Week        Unit = "week"
	Month       Unit = "month"
	Quarter     Unit = "quarter"
	Year        Unit = "year"
)

// ParseUnit reads a unit's name, in any case.
func ParseUnit(text string) (Unit, error) {
	switch u := Unit(strings.ToLower(text)); u {
	case FiveMinute, QuarterHour, HalfHour, Hour, Day, Week, Month, Quarter, Year:
		return u, nil
	}
	return "", fmt.Errorf("unknown interval unit %q: use five_minute, quarter_hour, half_hour, hour, day, week, month, quarter or year", text)
}

// size gives the shortest length of an interval, and its number of months if it follows the calendar.
func (u Unit) size() (length Time, months int) {
	switch u {
	case FiveMinute:
		return 5 * minute, 0
	case QuarterHour:
		return 15 * minute, 0
	case HalfHour:
		return 30 * minute, 0
	case Hour:
		return hour, 0
	case Week:
		return 7 * day, 0
	case Month:
		return 28 * day, 1
	case Quarter:
		return 90 * day, 3
	case Year:
		return 365 * day, 12
	}
	return day, 0
}

// Nominal is the shortest length of an interval, for comparing units.
func (u Unit) Nominal() time.Duration {
	length, _ := u.size()
	return time.Duration(length) * time.Microsecond
}

// Floor gives the start of the interval that holds t.
func (u Unit) Floor(t Time) Time {
	length, months := u.size()
	if months == 0 {
		const monday = 4 * day // 1970-01-05
		return (t - monday).truncate(length) + monday
	}
	year, month, _ := t.Std().Date()
	return Of(time.Date(year, month-(month-1)%time.Month(months), 1, 0, 0, 0, 0, time.UTC))
}

// Ceil gives the first boundary at or after t.
func (u Unit) Ceil(t Time) Time { return u.Add(u.Floor(t-1), 1) }

// Add moves t by n intervals. A day that the month reached lacks becomes that month's last.
func (u Unit) Add(t Time, n int) Time {
	length, months := u.size()
	if months == 0 {
		return t + Time(n)*length
	}
	year, month, date := t.Std().Date()
	last := time.Date(year, month+time.Month(n*months)+1, 0, 0, 0, 0, 0, time.UTC)
	return Of(last) - Time(max(last.Day()-date, 0))*day + t - t.truncate(day)
}

// Count gives the number of intervals that the range touches.
func (u Unit) Count(r Range) int {
	if r.Empty() {
		return 0
	}
	start, end := u.Floor(r.Start), u.Ceil(r.End)
	length, months := u.size()
	if months == 0 {
		return int((end - start) / length)
	}
	from, to := start.Std(), end.Std()
	return ((to.Year()-from.Year())*12 + int(to.Month()-from.Month())) / months
}

// Cover widens each range to whole intervals.
func (u Unit) Cover(s Set) Set {
	var covered Set
	for _, r := range s {
		covered = covered.extend(Range{u.Floor(r.Start), u.Ceil(r.End)})
	}
	return covered
}

// Split cuts a range into batches of size intervals; size 0 is one batch. A partial interval stays partial.
func (u Unit) Split(r Range, size int) []Range {
	if r.Empty() {
		return nil
	}
	if size <= 0 || size >= u.Count(r) {
		return []Range{r}
	}
	var batches []Range
	for start := r.Start; start < r.End; {
		end := min(u.Add(u.Floor(start), size), r.End)
		batches = append(batches, Range{start, end})
		start = end
	}
	return batches
}
