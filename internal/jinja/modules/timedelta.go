package modules

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/weftsql/weft/internal/jinja/value"
)

// timedelta is Python's, in microseconds. A time.Duration would end at 292 years.
type timedelta struct {
	micros int
}

const (
	second = 1_000_000
	minute = 60 * second
	hour   = 60 * minute
	day    = 24 * hour
)

func newTimedelta(args value.Args) (value.Value, error) {
	units := []int{day, second, 1, 1000, minute, hour, 7 * day}
	counts, targets := make([]value.Value, len(units)), make([]any, len(units))
	for i := range counts {
		counts[i], targets[i] = 0, &counts[i]
	}
	if err := args.Unpack("days? seconds? microseconds? milliseconds? minutes? hours? weeks?", targets...); err != nil {
		return nil, err
	}
	var total value.Value = timedelta{}
	for i, count := range counts {
		part, err := value.Binary("*", timedelta{units[i]}, count)
		if err == nil {
			total, err = value.Binary("+", total, part)
		}
		if err != nil {
			return nil, err
		}
	}
	return total, nil
}

// Binary works on the microseconds, and wraps the result again unless it is a ratio.
func (d timedelta) Binary(op string, other value.Value, reflected bool) (value.Value, error) {
	o, isDelta := other.(timedelta)
	_, isNumber := value.AsFloat(other)
	divides := op == "/" || op == "//"
	switch {
	case isDelta && divides:
		return value.Binary(op, d.micros, o.micros)
	case isDelta && (op == "+" || op == "-" || op == "%"):
		other = o.micros
	case !isNumber || op != "*" && (!divides || reflected):
		return nil, errors.ErrUnsupported
	}
	result, err := value.Binary(op, d.micros, other)
	micros, _ := result.(int)
	if f, ok := result.(float64); ok {
		micros, err = value.Truncate(math.RoundToEven(f))
	}
	return timedelta{micros}, err
}

// parts gives the days, which carry the sign, and the rest.
func (d timedelta) parts() (days, seconds, micros int) {
	days, rest := d.micros/day, d.micros%day
	if rest < 0 {
		days, rest = days-1, rest+day
	}
	return days, rest / second, rest % second
}

func (d timedelta) Attr(name string) (value.Value, bool) {
	days, seconds, micros := d.parts()
	switch name {
	case "days":
		return days, true
	case "seconds":
		return seconds, true
	case "microseconds":
		return micros, true
	}
	return timedeltaMethods.Bind(d, name)
}

var timedeltaMethods = value.Methods[timedelta]{
	"total_seconds": value.Nullary(func(d timedelta) float64 { return float64(d.micros) / second }),
}

func (d timedelta) Compare(other value.Value) (int, bool) {
	o, ok := other.(timedelta)
	return cmp.Compare(d.micros, o.micros), ok
}

func (d timedelta) Truth() bool { return d.micros != 0 }

func (timedelta) TypeName() string { return "timedelta" }

func (d timedelta) String() string {
	days, seconds, micros := d.parts()
	text := fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	if micros != 0 {
		text += fmt.Sprintf(".%06d", micros)
	}
	switch days {
	case 0:
		return text
	case 1, -1:
		return fmt.Sprintf("%d day, %s", days, text)
	}
	return fmt.Sprintf("%d days, %s", days, text)
}

func (d timedelta) Repr() string {
	var shown []string
	for _, name := range []string{"days", "seconds", "microseconds"} {
		if n, _ := d.Attr(name); n != 0 {
			shown = append(shown, fmt.Sprintf("%s=%d", name, n))
		}
	}
	return "datetime.timedelta(" + cmp.Or(strings.Join(shown, ", "), "0") + ")"
}
