package interval

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"time"
)

// calendar is the clock readings that a cron expression matches, as sets of bits. It knows no time zone.
type calendar struct {
	minutes, hours, dates, months uint64    // bit 0 of dates is the month's last day
	weekdays                      [7]uint64 // bit n is the nth such day of the month, bit 0 the last
	eitherDay                     bool      // both dates and weekdays are restricted, so one match is enough
}

const (
	everyHour = 1<<24 - 1
	everyWeek = 1<<6 - 2
)

func expandAlias(expression string) string {
	switch expression {
	case "@hourly":
		return "0 * * * *"
	case "@daily", "@midnight":
		return "0 0 * * *"
	case "@weekly":
		return "0 0 * * 0"
	case "@monthly":
		return "0 0 1 * *"
	case "@yearly", "@annually":
		return "0 0 1 1 *"
	}
	return expression
}

func parseCalendar(expression string) (calendar, error) {
	fields := strings.Fields(expandAlias(strings.ToLower(strings.TrimSpace(expression))))
	if len(fields) == 6 && fields[5] == "0" { // croniter's seconds
		fields = fields[:5]
	}
	if len(fields) != 5 {
		return calendar{}, errors.New("give five fields (minute, hour, day, month, weekday), or @hourly, @daily, @weekly, @monthly or @yearly")
	}
	c := calendar{eitherDay: !isWildcard(fields[2]) && !isWildcard(fields[4])}
	adders := []func(item string) error{
		func(item string) error { return minuteField.add(&c.minutes, item) },
		func(item string) error { return hourField.add(&c.hours, item) },
		c.addDates,
		func(item string) error { return monthField.add(&c.months, item) },
		c.addWeekdays,
	}
	for i, add := range adders {
		for item := range strings.SplitSeq(fields[i], ",") {
			if err := add(item); err != nil {
				return calendar{}, err
			}
		}
	}
	return c, nil
}

func isWildcard(text string) bool { return text == "*" || text == "?" || text == "*/1" }

func (c *calendar) addDates(item string) error {
	if item == "l" {
		c.dates |= 1
		return nil
	}
	return dateField.add(&c.dates, item)
}

// addWeekdays also reads fri#2, the second Friday of the month, and L5 or 5L, the last.
func (c *calendar) addWeekdays(item string) error {
	weeks := uint64(everyWeek)
	if name, nth, found := strings.Cut(item, "#"); found {
		n, err := field{name: "week of the month", low: 1, high: 5}.value(nth)
		if err != nil {
			return err
		}
		item, weeks = name, 1<<n
	} else if name := strings.Trim(item, "l"); name != item {
		item, weeks = name, 1
	}
	var days uint64
	err := weekdayField.add(&days, item)
	for n := range 8 { // 7 is Sunday too
		if has(days, n) {
			c.weekdays[n%7] |= weeks
		}
	}
	return err
}

type field struct {
	name      string
	low, high int
	names     []string
}

var (
	minuteField  = field{name: "minute", high: 59}
	hourField    = field{name: "hour", high: 23}
	dateField    = field{name: "day of the month", low: 1, high: 31}
	monthField   = field{"month", 1, 12, []string{"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}}
	weekdayField = field{"weekday", 0, 7, []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}}
)

// add reads *, a, a-b or a range that wraps around, each with an optional /step.
func (f field) add(set *uint64, item string) error {
	span, stepText, stepped := strings.Cut(item, "/")
	first, last, step := f.low, f.high, 1
	var firstErr, lastErr, stepErr error
	if from, to, ranged := strings.Cut(span, "-"); !isWildcard(span) {
		first, firstErr = f.value(from)
		if ranged {
			last, lastErr = f.value(to)
		} else if !stepped {
			last = first
		}
	}
	if stepped {
		step, stepErr = field{name: "step", low: 1, high: 1440}.value(stepText)
	}
	if err := errors.Join(firstErr, lastErr, stepErr); err != nil {
		return err
	}
	size := f.high - f.low + 1
	if last < first {
		last += size
	}
	for n := first; n <= last; n += step {
		*set |= 1 << ((n-f.low)%size + f.low)
	}
	return nil
}

func (f field) value(text string) (int, error) {
	if i := slices.Index(f.names, text); i >= 0 {
		return f.low + i, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < f.low || n > f.high {
		return 0, fmt.Errorf("%s %q is not between %d and %d", f.name, text, f.low, f.high)
	}
	return n, nil
}

func has(set uint64, n int) bool { return set>>n&1 != 0 }

func (c *calendar) matchesDay(midnight Time) bool {
	t := midnight.Std()
	year, month, date := t.Date()
	if !has(c.months, int(month)) {
		return false
	}
	daysLeft := time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day() - date
	weeks := c.weekdays[t.Weekday()]
	byDate := has(c.dates, date) || has(c.dates, 0) && daysLeft == 0
	byWeekday := has(weeks, (date+6)/7) || has(weeks, 0) && daysLeft < 7
	return byDate && byWeekday || c.eitherDay && (byDate || byWeekday)
}

// seek gives the nearest match from wall on, going forwards (+1) or backwards (-1), or Forever if none exists.
func (c *calendar) seek(wall, direction Time) Time {
	const horizon = 41 * 366 // days: a fifth Monday of February can be 40 years away
	if direction > 0 {
		wall += minute - 1
	}
	wall = wall.truncate(minute)
	midnight := wall.truncate(day)
	for range horizon {
		if c.matchesDay(midnight) {
			for start := wall.truncate(hour); start >= midnight && start < midnight+day; start += direction * hour {
				if match, ok := c.seekInHour(start, int((start-midnight)/hour), wall, direction); ok {
					return match
				}
			}
		}
		midnight += direction * day
		if wall = midnight; direction < 0 {
			wall += day - minute
		}
	}
	return Forever
}

func (c *calendar) seekInHour(start Time, hourOfDay int, wall, direction Time) (Time, bool) {
	if !has(c.hours, hourOfDay) {
		return 0, false
	}
	from := min(max((wall-start)/minute, 0), 59)
	if direction > 0 {
		later := c.minutes >> from << from
		return start + Time(bits.TrailingZeros64(later))*minute, later != 0
	}
	earlier := c.minutes & (2<<from - 1)
	return start + Time(bits.Len64(earlier)-1)*minute, earlier != 0
}
