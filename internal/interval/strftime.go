package interval

import (
	"fmt"
	"strings"
	"time"
)

// Strftime formats t with Python's codes. %-d drops the padding, and an unknown code stays as written.
func Strftime(t Time, format string) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(format, "%")
		code, unpadded := strings.CutPrefix(rest, "-")
		if code == "" {
			return out.String() + format
		}
		text, known := formatCode(t.Std(), code[0])
		if !known {
			text = format[len(before) : len(format)-len(code)+1]
		} else if last := len(text) - 1; unpadded {
			text = strings.TrimLeft(text[:last], "0 ") + text[last:]
		}
		out.WriteString(before)
		out.WriteString(text)
		format = code[1:]
	}
}

// layouts are the codes that the standard library can format.
var layouts = [256]string{
	'a': "Mon", 'A': "Monday", 'b': "Jan", 'h': "Jan", 'B': "January", 'c': time.ANSIC, 'd': "02", 'e': "_2",
	'D': "01/02/06", 'x': "01/02/06", 'F': time.DateOnly, 'H': "15", 'I': "03", 'j': "002", 'm': "01", 'M': "04",
	'p': "PM", 'R': "15:04", 'S': "05", 'T': time.TimeOnly, 'X': time.TimeOnly, 'y': "06", 'Y': "2006",
	'z': "-0700", 'Z': "MST", '%': "%",
}

func formatCode(t time.Time, code byte) (text string, known bool) {
	if layout := layouts[code]; layout != "" {
		return t.Format(layout), true
	}
	isoYear, isoWeek := t.ISOWeek()
	sinceSunday, sinceMonday := int(t.Weekday()), (int(t.Weekday())+6)%7
	switch code {
	case 'f':
		return fmt.Sprintf("%06d", t.Nanosecond()/1000), true
	case 'G':
		return fmt.Sprintf("%04d", isoYear), true
	case 'V':
		return fmt.Sprintf("%02d", isoWeek), true
	case 'U':
		return fmt.Sprintf("%02d", (t.YearDay()+6-sinceSunday)/7), true
	case 'W':
		return fmt.Sprintf("%02d", (t.YearDay()+6-sinceMonday)/7), true
	case 'u':
		return fmt.Sprint(sinceMonday + 1), true
	case 'w':
		return fmt.Sprint(sinceSunday), true
	case 's':
		return fmt.Sprint(t.Unix()), true
	}
	return "", false
}
