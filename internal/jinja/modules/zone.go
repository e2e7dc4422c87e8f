package modules

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // the same zones on every machine

	"github.com/weftsql/weft/internal/jinja/value"
)

// zone is a tzinfo.
type zone struct {
	location *time.Location
}

func pytzModule() value.Attrs {
	return value.Attrs{"utc": zone{time.UTC}, "UTC": zone{time.UTC}, "timezone": value.Func(loadZone)}
}

func loadZone(args value.Args) (value.Value, error) {
	var name string
	if err := args.Unpack("zone", &name); err != nil {
		return nil, err
	}
	if strings.EqualFold(name, "UTC") {
		return zone{time.UTC}, nil
	}
	location, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, fmt.Errorf("unknown time zone '%s'", name)
	}
	return zone{location}, nil
}

func fixedZone(seconds int) *time.Location {
	if seconds == 0 {
		return time.UTC
	}
	return time.FixedZone("UTC"+time.Time{}.In(time.FixedZone("", seconds)).Format("-07:00"), seconds)
}

// asLocation reads a tzinfo argument; None gives nil.
func asLocation(v value.Value) (*time.Location, error) {
	z, ok := v.(zone)
	if !ok && v != nil {
		return nil, fmt.Errorf("expected a time zone, not %s", value.TypeName(v))
	}
	return z.location, nil
}

func (z zone) String() string { return z.location.String() }

func (zone) TypeName() string { return "tzinfo" }

func (z zone) Compare(other value.Value) (int, bool) {
	o, ok := other.(zone)
	return 0, ok && z.String() == o.String()
}

func (z zone) Attr(name string) (value.Value, bool) {
	if name == "zone" {
		return z.String(), true
	}
	return zoneMethods.Bind(z, name)
}

var zoneMethods = value.Methods[zone]{
	"localize": func(z zone, args value.Args) (value.Value, error) {
		t, err := unpackTime(args)
		if t.zone != nil {
			err = cmp.Or(err, errors.New("the datetime has a time zone already"))
		}
		return t.fields().in(z.location, dateTimeKind), err
	},
	"normalize": func(z zone, args value.Args) (value.Value, error) {
		t, err := unpackTime(args)
		return DateTime(t.at.In(z.location)), err
	},
}

func unpackTime(args value.Args) (Time, error) {
	var v value.Value
	err := args.Unpack("dt", &v)
	t, ok := v.(Time)
	if !ok {
		err = cmp.Or(err, fmt.Errorf("expected a datetime, not %s", value.TypeName(v)))
	}
	return t, err
}
