package builtin

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/weftsql/weft/internal/jinja/value"
)

func abs(v value.Value, args value.Args) (value.Value, error) {
	negated, err := value.Unary("-", v)
	if err != nil {
		return nil, err
	}
	if f, ok := v.(float64); ok {
		return math.Abs(f), args.Unpack("")
	}
	if order, err := value.Compare(negated, v); err != nil || order >= 0 {
		return negated, cmp.Or(err, args.Unpack(""))
	}
	return value.Unary("+", v)
}

// parseFloat is Python's float(v).
func parseFloat(v value.Value) (float64, bool) {
	s, ok := v.(string)
	if !ok {
		return value.AsFloat(v)
	}
	f, err := strconv.ParseFloat(strings.TrimSpace(s), 64)
	return f, !errors.Is(err, strconv.ErrSyntax) && !strings.ContainsAny(s, "xX")
}

func toFloat(v value.Value, args value.Args) (value.Value, error) {
	var fallback value.Value = 0.0
	err := cmp.Or(value.Defined(v), args.Unpack("default?", &fallback))
	if f, ok := parseFloat(v); ok {
		return f, err
	}
	return fallback, err
}

var basePrefixes = map[int]string{2: "0b", 8: "0o", 16: "0x"}

func toInt(v value.Value, args value.Args) (value.Value, error) {
	var fallback value.Value = 0
	base := 10
	if err := cmp.Or(value.Defined(v), args.Unpack("default? base?", &fallback, &base)); err != nil {
		return nil, err
	}
	if n, ok := value.AsInt(v); ok {
		return n, nil
	}
	if s, ok := v.(string); ok {
		digits := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(s)), basePrefixes[base])
		if n, err := strconv.ParseInt(digits, base, 64); err == nil {
			return int(n), nil
		}
	}
	if f, ok := parseFloat(v); ok && !math.IsNaN(f) && !math.IsInf(f, 0) {
		return value.Truncate(f)
	}
	return fallback, nil
}

func round(v value.Value, args value.Args) (value.Value, error) {
	places, method := 0, "common"
	var f float64
	if err := cmp.Or(store(v, &f), args.Unpack("precision? method?", &places, &method)); err != nil {
		return nil, err
	}
	places = min(max(places, -300), 300)
	scale := math.Pow10(places)
	switch n, isInt := value.AsInt(v); {
	case method == "ceil":
		return math.Ceil(f*scale)/scale + 0, nil // adding zero drops the sign of -0
	case method == "floor":
		return math.Floor(f*scale)/scale + 0, nil
	case method != "common":
		return nil, errors.New("the method must be common, ceil or floor")
	case places >= 0 && isInt:
		return n, nil
	case places >= 0:
		// Printing rounds the exact binary value, as Python does; scaling would round twice.
		return strconv.ParseFloat(strconv.FormatFloat(f, 'f', places, 64), 64)
	case isInt:
		return value.Truncate(roundToUnit(f, math.Pow10(-places)))
	}
	return roundToUnit(f, math.Pow10(-places)), nil
}

func roundToUnit(f, unit float64) float64 { return math.RoundToEven(f/unit) * unit }

func fileSize(v value.Value, args value.Args) (value.Value, error) {
	var binary bool
	err := args.Unpack("binary?", &binary)
	size, ok := parseFloat(v)
	base, units := 1000.0, "kB MB GB TB PB EB ZB YB"
	if binary {
		base, units = 1024, "KiB MiB GiB TiB PiB EiB ZiB YiB"
	}
	switch {
	case !ok:
		return nil, fmt.Errorf("needs a number, not %s", value.TypeName(v))
	case size == 1:
		return "1 Byte", err
	case size < base:
		return fmt.Sprintf("%d Bytes", int(size)), err
	}
	var unit string
	for unit = range strings.FieldsSeq(units) {
		if size /= base; size < base {
			break
		}
	}
	return fmt.Sprintf("%.1f %s", size, unit), err
}
