package modules

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/weftsql/weft/internal/jinja/value"
)

// Time is Python's date, datetime or time, as a template value.
type Time struct {
	at   time.Time // at a fixed offset, so that arithmetic ignores daylight saving as with pytz
	kind *kind
	zone *time.Location // nil for a naive time
}

// kind tells a date, a datetime and a time apart by which of the fields they have.
type kind struct {
	name     string
	from, to int
}

var (
	dateKind     = &kind{"date", 0, 3}
	dateTimeKind = &kind{"datetime", 0, 7}
	timeKind     = &kind{"time", 3, 7}
)

// Date is the date of t in its location.
func Date(t time.Time) Time { return fieldsOf(t).in(nil, dateKind) }

// DateTime is t with its time zone.
func DateTime(t time.Time) Time {
	return Time{t.Truncate(time.Microsecond).In(time.FixedZone(t.Zone())), dateTimeKind, t.Location()}
}

// NaiveDateTime is what the clock shows at t, without a time zone.
func NaiveDateTime(t time.Time) Time { return fieldsOf(t).in(nil, dateTimeKind) }

// Instant gives the moment, taking one without a zone as UTC.
func (t Time) Instant() time.Time { return t.at }

// fields are those in fieldNames.
type fields [7]int

var (
	fieldNames    = []string{"year", "month", "day", "hour", "minute", "second", "microsecond"}
	defaultFields = fields{1900, 1, 1}
)

func fieldsOf(t time.Time) fields {
	return fields{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond() / 1000}
}

func (t Time) fields() fields { return fieldsOf(t.at) }

// in makes a Time of those fields that the kind has.
func (f fields) in(location *time.Location, k *kind) Time {
	kept := defaultFields
	copy(kept[k.from:k.to], f[k.from:k.to])
	at := time.Date(kept[0], time.Month(kept[1]), kept[2], kept[3], kept[4], kept[5], kept[6]*1000, cmp.Or(location, time.UTC))
	return Time{DateTime(at).at, k, location}
}

// checked is in, but refuses what is not in the calendar.
func (f fields) checked(location *time.Location, k *kind) (value.Value, error) {
	if f[0] < 1 || f[0] > 9999 {
		return nil, errOutOfRange
	}
	normal := f.in(nil, k).fields()
	for i := k.to - 1; i >= k.from; i-- {
		if normal[i] != f[i] {
			return nil, fmt.Errorf("%s %d is out of range", fieldNames[i], f[i])
		}
	}
	return f.in(location, k), nil
}

var errOutOfRange = errors.New("the year must be between 1 and 9999")

// replace sets the fields that args give. The first few are required.
func (t Time) replace(args value.Args, required int) (value.Value, error) {
	f, tzinfo := t.fields(), t.tzinfo()
	var names []string
	var targets []any
	for i := t.kind.from; i < t.kind.to; i++ {
		name := fieldNames[i]
		if i >= required {
			name += "?"
		}
		names, targets = append(names, name), append(targets, &f[i])
	}
	if t.kind != dateKind {
		names, targets = append(names, "tzinfo?"), append(targets, &tzinfo)
	}
	if err := args.Unpack(strings.Join(names, " "), targets...); err != nil {
		return nil, err
	}
	location, err := asLocation(tzinfo)
	if err != nil {
		return nil, err
	}
	return f.checked(location, t.kind)
}

func (t Time) tzinfo() value.Value {
	if t.zone == nil {
		return nil
	}
	return zone{t.zone}
}

// Attr gives the fields and the methods.
func (t Time) Attr(name string) (value.Value, bool) {
	for i := t.kind.from; i < t.kind.to; i++ {
		if fieldNames[i] == name {
			return t.fields()[i], true
		}
	}
	if name == "tzinfo" && t.kind != dateKind {
		return t.tzinfo(), true
	}
	if method, ok := dateMethods.Bind(t, name); ok && t.kind != timeKind {
		return method, true
	}
	if method, ok := dateTimeMethods.Bind(t, name); ok && t.kind == dateTimeKind {
		return method, true
	}
	return timeMethods.Bind(t, name)
}

var timeMethods = value.Methods[Time]{
	"replace": func(t Time, args value.Args) (value.Value, error) { return t.replace(args, 0) },
	"strftime": func(t Time, args value.Args) (value.Value, error) {
		var format string
		err := args.Unpack("format", &format)
		return t.Format(format), err
	},
	"isoformat": func(t Time, args value.Args) (value.Value, error) {
		separator, timespec := "T", "auto"
		err := args.Unpack("sep? timespec?", &separator, &timespec)
		if _, known := clockLayouts[timespec]; !known {
			err = cmp.Or(err, fmt.Errorf("unknown timespec '%s'", timespec))
		}
		return t.iso(separator, timespec), err
	},
}

var dateMethods = value.Methods[Time]{
	"weekday":    value.Nullary(func(t Time) int { return t.isoWeekday() - 1 }),
	"isoweekday": value.Nullary(Time.isoWeekday),
	"toordinal":  value.Nullary(func(t Time) int { return int(Date(t.at).at.UnixMicro()-time.Time{}.UnixMicro())/day + 1 }),
	"ctime":      value.Nullary(func(t Time) string { return t.Format("%c") }),
	"isocalendar": value.Nullary(func(t Time) value.Value {
		year, week := t.at.ISOWeek()
		return &value.NamedTuple{Names: []string{"year", "week", "weekday"}, Tuple: value.Tuple{year, week, t.isoWeekday()}}
	}),
}

var dateTimeMethods = value.Methods[Time]{
	"date":      value.Nullary(func(t Time) Time { return Date(t.at) }),
	"time":      value.Nullary(func(t Time) Time { return t.fields().in(nil, timeKind) }),
	"timestamp": value.Nullary(func(t Time) float64 { return float64(t.at.UnixMicro()) / second }),
	"tzname":    ifAware(func(name string, _ int) value.Value { return name }),
	"utcoffset": ifAware(func(_ string, offset int) value.Value { return timedelta{offset * second} }),
	"astimezone": func(t Time, args value.Args) (value.Value, error) {
		location, err := unpackLocation(args)
		return DateTime(t.at.In(cmp.Or(location, time.UTC))), err
	},
}

func ifAware(f func(zoneName string, offset int) value.Value) func(Time, value.Args) (value.Value, error) {
	return value.Nullary(func(t Time) value.Value {
		if t.zone == nil {
			return nil
		}
		return f(t.at.Zone())
	})
}

func unpackLocation(args value.Args) (*time.Location, error) {
	var tz value.Value
	if err := args.Unpack("tz?", &tz); err != nil {
		return nil, err
	}
	return asLocation(tz)
}

func (t Time) isoWeekday() int { return (int(t.at.Weekday())+6)%7 + 1 }

// Binary adds or subtracts a timedelta, or subtracts another time.
func (t Time) Binary(op string, other value.Value, reflected bool) (value.Value, error) {
	delta, isDelta := other.(timedelta)
	_, isAlike := t.Compare(other)
	switch {
	case t.kind == timeKind:
	case isAlike && op == "-":
		return timedelta{int(t.at.UnixMicro() - other.(Time).at.UnixMicro())}, nil
	case isDelta && op == "+":
		return t.shift(delta, 1)
	case isDelta && op == "-" && !reflected:
		return t.shift(delta, -1)
	}
	return nil, errors.ErrUnsupported
}

func (t Time) shift(delta timedelta, sign int) (value.Value, error) {
	days, seconds, micros := delta.parts()
	t.at = t.at.AddDate(0, 0, sign*days)
	if t.kind != dateKind {
		t.at = t.at.Add(time.Duration(sign*(seconds*second+micros)) * time.Microsecond)
	}
	if year := t.at.Year(); year < 1 || year > 9999 {
		return nil, errOutOfRange
	}
	return t, nil
}

// Compare orders times of the same kind that both have a zone or both lack one.
func (t Time) Compare(other value.Value) (int, bool) {
	o, ok := other.(Time)
	return t.at.Compare(o.at), ok && t.kind == o.kind && (t.zone == nil) == (o.zone == nil)
}

// TypeName is "date", "datetime" or "time".
func (t Time) TypeName() string { return t.kind.name }

// String is Python's str(t).
func (t Time) String() string { return t.iso(" ", "auto") }

// Repr is Python's repr(t).
func (t Time) Repr() string {
	f, end := t.fields(), t.kind.to
	for end > 5 && f[end-1] == 0 {
		end--
	}
	shown := strings.ReplaceAll(strings.Trim(fmt.Sprint(f[t.kind.from:end]), "[]"), " ", ", ")
	if t.zone != nil {
		shown += ", tzinfo=<" + t.zone.String() + ">"
	}
	return "datetime." + t.kind.name + "(" + shown + ")"
}

var clockLayouts = map[string]string{
	"auto": "15:04:05", "hours": "15", "minutes": "15:04", "seconds": "15:04:05",
	"milliseconds": "15:04:05.000", "microseconds": "15:04:05.000000",
}

func (t Time) iso(separator, timespec string) string {
	if timespec == "auto" && t.at.Nanosecond() != 0 {
		timespec = "microseconds"
	}
	layout := clockLayouts[timespec]
	if t.zone != nil {
		layout += "-07:00"
	}
	switch t.kind {
	case dateKind:
		return t.at.Format(time.DateOnly)
	case timeKind:
		return t.at.Format(layout)
	}
	return t.at.Format(time.DateOnly) + separator + t.at.Format(layout)
}
