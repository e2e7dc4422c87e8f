package modules

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/weftsql/weft/internal/jinja/value"
)

func datetimeModule(clock func() time.Time) value.Attrs {
	now := func(k *kind) value.Func {
		return func(args value.Args) (value.Value, error) { return moment(clock(), k, args) }
	}
	return value.Attrs{
		"timedelta": value.Func(newTimedelta),
		"timezone":  class{newTimezone, value.Attrs{"utc": zone{time.UTC}}},
		"time":      timeClass(timeKind, value.Attrs{}),
		"date":      timeClass(dateKind, value.Attrs{"today": now(dateKind), "fromtimestamp": fromTimestamp(dateKind)}),
		"datetime": timeClass(dateTimeKind, value.Attrs{
			"now": now(dateTimeKind), "utcnow": now(dateTimeKind), "today": now(dateTimeKind),
			"fromtimestamp": fromTimestamp(dateTimeKind), "utcfromtimestamp": fromTimestamp(dateTimeKind),
			"strptime": value.Func(strptime), "combine": value.Func(combine),
		}),
	}
}

func timeClass(k *kind, attrs value.Attrs) class {
	attrs["min"] = fields{1, 1, 1}.in(nil, k)
	attrs["max"] = fields{9999, 12, 31, 23, 59, 59, 999999}.in(nil, k)
	attrs["fromisoformat"] = fromISO(k)
	attrs["strftime"] = value.Func(func(args value.Args) (value.Value, error) {
		var v value.Value
		var format string
		err := args.Unpack("self format", &v, &format)
		t, wrongType := unpackTime(value.Positional(v))
		return t.Format(format), cmp.Or(err, wrongType)
	})
	return class{func(args value.Args) (value.Value, error) { return defaultFields.in(nil, k).replace(args, 3) }, attrs}
}

// moment shows an instant in the zone that args may name.
func moment(at time.Time, k *kind, args value.Args) (value.Value, error) {
	location, err := unpackLocation(args)
	if location == nil || k == dateKind {
		return fieldsOf(at.UTC()).in(nil, k), err
	}
	return DateTime(at.In(location)), err
}

func fromTimestamp(k *kind) value.Func {
	return func(args value.Args) (value.Value, error) {
		var seconds float64
		var tz value.Value
		if err := args.Unpack("timestamp tz?", &seconds, &tz); err != nil {
			return nil, err
		}
		micros, err := value.Truncate(math.RoundToEven(seconds * second))
		at := time.UnixMicro(int64(micros)).UTC()
		if err != nil || at.Year() < 1 || at.Year() > 9999 {
			return nil, errOutOfRange
		}
		return moment(at, k, value.Positional(tz))
	}
}

func newTimezone(args value.Args) (value.Value, error) {
	var offset value.Value
	err := args.Unpack("offset", &offset)
	delta, ok := offset.(timedelta)
	if !ok || delta.micros <= -day || delta.micros >= day {
		return nil, cmp.Or(err, errors.New("the offset must be a timedelta of less than a day"))
	}
	return zone{fixedZone(delta.micros / second)}, err
}

func combine(args value.Args) (value.Value, error) {
	var first, second value.Value
	err := args.Unpack("date time", &first, &second)
	date, isDate := first.(Time)
	clock, _ := second.(Time)
	if !isDate || date.kind == timeKind || clock.kind != timeKind {
		return nil, cmp.Or(err, errors.New("needs a date and a time"))
	}
	f, calendar := clock.fields(), date.fields()
	copy(f[:dateKind.to], calendar[:])
	return f.in(clock.zone, dateTimeKind), err
}

const offsetPattern = `Z|[-+]\d\d(?::?\d\d)?`

var isoPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{4})-?(\d\d)-?(\d\d)(?:.(\d\d)(?::?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?)?(` + offsetPattern + `)?)?$`)
})

func fromISO(k *kind) value.Func {
	return func(args value.Args) (value.Value, error) {
		var text, missingDate string
		if err := args.Unpack("date_string", &text); err != nil {
			return nil, err
		}
		if k == timeKind {
			missingDate = "1900-01-01T"
		}
		m := isoPattern().FindStringSubmatch(missingDate + text)
		if m == nil || k == dateKind && m[4] != "" {
			return nil, fmt.Errorf("'%s' is not a %s in ISO format", text, k.name)
		}
		f := fields{6: fraction(m[7])}
		for i := range 6 {
			f[i] = number(m[i+1])
		}
		return f.checked(parseOffset(m[8]), k)
	}
}

// number reads digits that a pattern has matched; none at all are zero.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// fraction reads the digits after a decimal point as microseconds.
func fraction(digits string) int { return number((digits + "000000")[:6]) }

// parseOffset reads what offsetPattern has matched, if anything.
func parseOffset(text string) *time.Location {
	switch {
	case text == "":
		return nil
	case len(text) == 1:
		return time.UTC
	case len(text) == 3:
		return fixedZone(number(text) * 3600)
	}
	return fixedZone(number(text[:3])*3600 + number(text[:1]+text[len(text)-2:])*60)
}
