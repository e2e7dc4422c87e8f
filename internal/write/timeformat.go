package write

import (
	"strings"
	"time"

	"github.com/weftsql/weft/internal/interval"
)

// codes gives the letters of a strftime format, with the shorthands spelled out and a minus before unpadded ones.
func codes(format string) string {
	var letters strings.Builder
	for i := 0; i+1 < len(format); i++ {
		if format[i] != '%' {
			continue
		}
		if i++; format[i] == '-' && i+1 < len(format) {
			letters.WriteByte('-')
			i++
		}
		switch code := format[i]; code {
		case '%':
		case 'F':
			letters.WriteString("Ymd")
		case 'T', 'X':
			letters.WriteString("HMS")
		case 'R':
			letters.WriteString("HM")
		default:
			letters.WriteByte(code)
		}
	}
	return letters.String()
}

// sorts reports whether later times give greater values in a format, so that no value need be parsed.
func sorts(format string) bool {
	letters := codes(format)
	return letters != "" && strings.HasPrefix("YmdHMSf", letters) || letters == "Yj" || letters == "GV" || letters == "s"
}

// widen extends a range to whole steps of the finest part of a format.
func widen(r interval.Range, format string) interval.Range {
	letters := codes(format)
	fixed := func(d time.Duration) interval.Range {
		return interval.Range{Start: interval.Of(r.Start.Std().Truncate(d)), End: interval.Of((r.End - 1).Std().Truncate(d).Add(d))}
	}
	whole := func(unit interval.Unit) interval.Range {
		return interval.Range{Start: unit.Floor(r.Start), End: unit.Ceil(r.End)}
	}
	switch {
	case strings.Contains(letters, "f"):
		return r
	case strings.ContainsAny(letters, "Ssc"):
		return fixed(time.Second)
	case strings.Contains(letters, "M"):
		return fixed(time.Minute)
	case strings.ContainsAny(letters, "HI"):
		return whole(interval.Hour)
	case strings.ContainsAny(letters, "dejDxuw"):
		return whole(interval.Day)
	case strings.ContainsAny(letters, "VW"):
		return whole(interval.Week)
	case strings.ContainsAny(letters, "mbBh"):
		return whole(interval.Month)
	}
	return whole(interval.Year)
}
