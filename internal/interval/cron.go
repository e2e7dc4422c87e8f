package interval

import (
	"errors"
	"fmt"
	"math"
	"sync"
	"time"
	_ "time/tzdata" // cron_tz works on machines without a zone database
)

// Cron is a schedule in a time zone. A time of day that daylight saving skips fires when the clocks jump; one that
// it repeats fires once, unless the schedule runs every hour.
type Cron struct {
	calendar
	zone *time.Location
	unit Unit
}

var crons sync.Map // by expression and zone: thousands of models share a few

// ParseCron reads an expression of five fields, or an alias such as @daily. The zone "" is UTC.
func ParseCron(expression, zone string) (*Cron, error) {
	key := [2]string{expression, zone}
	if known, ok := crons.Load(key); ok {
		return known.(*Cron), nil
	}
	location, err := time.LoadLocation(zone)
	if err != nil || location == time.Local {
		return nil, fmt.Errorf("unknown time zone %q: use a name such as America/New_York", zone)
	}
	c := &Cron{zone: location}
	if c.calendar, err = parseCalendar(expression); err == nil {
		c.unit, err = c.inferUnit()
	}
	if err != nil {
		return nil, fmt.Errorf("invalid cron %q: %w", expression, err)
	}
	crons.Store(key, c)
	return c, nil
}

// Unit is the longest unit that fits between any two firings. As in SQLMesh, it is never a week or a quarter.
func (c *Cron) Unit() Unit { return c.unit }

func (c *Cron) inferUnit() (Unit, error) {
	const samples = 62 // more than the firings of an hour, or the hours of a day
	at := c.seek(0, +1)
	if at == Forever {
		return "", errors.New("no date matches it")
	}
	gap := Forever
	for range samples {
		next := c.seek(at+1, +1)
		gap, at = min(gap, next-at), next
	}
	for _, u := range []Unit{Year, Month, Day, Hour, HalfHour, QuarterHour, FiveMinute} {
		if length, _ := u.size(); length <= gap {
			return u, nil
		}
	}
	return "", errors.New("it must leave at least 5 minutes between runs")
}

// Floor gives the last firing at or before t.
func (c *Cron) Floor(t Time) Time {
	for {
		p := c.periodAt(t)
		if wall := c.seek(t+p.offset, -1); wall >= p.firstWall {
			return max(wall-p.offset, p.Start)
		}
		t = p.Start - 1
	}
}

// Next gives the first firing after t.
func (c *Cron) Next(t Time) Time {
	for t++; ; {
		p := c.periodAt(t)
		from := p.firstWall
		if t > p.Start {
			from = max(from, t+p.offset)
		}
		if firing := max(c.seek(from, +1)-p.offset, p.Start); firing < p.End {
			return firing
		}
		t = p.End
	}
}

// period is a stretch of time in which the zone's clocks do not jump.
type period struct {
	Range
	offset    Time // what the clocks are ahead of UTC
	firstWall Time // the earliest clock reading that fires in it
}

func (c *Cron) periodAt(t Time) period {
	const unbounded = math.MaxInt64 / 2
	p := period{Range{-unbounded, unbounded}, c.offsetAt(t), -unbounded}
	start, end := t.Std().In(c.zone).ZoneBounds()
	if !end.IsZero() {
		if p.End = Of(end); p.End <= t {
			p.End = Day.Ceil(t + 1) // ZoneBounds leaves the last day of a leap year out of a recurring rule
		}
	}
	if !start.IsZero() {
		p.Start = Of(start)
		p.firstWall = p.Start + c.offsetAt(p.Start-1)
		if c.hours == everyHour {
			p.firstWall = min(p.firstWall, p.Start+p.offset)
		}
	}
	return p
}

func (c *Cron) offsetAt(t Time) Time {
	_, seconds := t.Std().In(c.zone).Zone()
	return Time(seconds) * second
}
