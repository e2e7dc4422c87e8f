package modules

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/weftsql/weft/internal/jinja/value"
)

var directivePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%-?.`) })

// layouts are the directives that package time can print, and shorthands those that stand for others.
var (
	layouts = map[byte]string{
		'a': "Mon", 'A': "Monday", 'b': "Jan", 'h': "Jan", 'B': "January", 'd': "02", 'e': "_2", 'H': "15", 'I': "03",
		'j': "002", 'm': "01", 'M': "04", 'p': "PM", 'S': "05", 'y': "06", 'Y': "2006", 'z': "-0700", 'Z': "MST",
	}
	shorthands = map[byte]string{
		'c': "%a %b %e %H:%M:%S %Y", 'D': "%m/%d/%y", 'x': "%m/%d/%y", 'F': "%Y-%m-%d",
		'T': "%H:%M:%S", 'X': "%H:%M:%S", 'R': "%H:%M", 'n': "\n", 't': "\t",
	}
)

// Format is strftime, which is also what Python's format() does with a time.
func (t Time) Format(format string) string {
	return directivePattern().ReplaceAllStringFunc(format, func(directive string) string {
		text, known := t.directive(directive[len(directive)-1])
		switch {
		case !known:
			return directive
		case directive[1] == '-' && len(text) > 1:
			return strings.TrimLeft(text[:len(text)-1], "0 ") + text[len(text)-1:]
		}
		return text
	})
}

func (t Time) directive(letter byte) (string, bool) {
	if t.zone == nil && (letter == 'z' || letter == 'Z') {
		return "", true
	}
	if layout, ok := layouts[letter]; ok {
		return t.at.Format(layout), true
	}
	if format, ok := shorthands[letter]; ok {
		return t.Format(format), true
	}
	isoYear, isoWeek := t.at.ISOWeek()
	switch letter {
	case '%':
		return "%", true
	case 'f':
		return fmt.Sprintf("%06d", t.at.Nanosecond()/1000), true
	case 's':
		return strconv.FormatInt(t.at.Unix(), 10), true
	case 'w':
		return strconv.Itoa(int(t.at.Weekday())), true
	case 'u':
		return strconv.Itoa(t.isoWeekday()), true
	case 'G':
		return strconv.Itoa(isoYear), true
	case 'V':
		return fmt.Sprintf("%02d", isoWeek), true
	case 'U':
		return fmt.Sprintf("%02d", (t.at.YearDay()+6-int(t.at.Weekday()))/7), true
	case 'W':
		return fmt.Sprintf("%02d", (t.at.YearDay()+7-t.isoWeekday())/7), true
	}
	return "", false
}

// scanPatterns are what strptime accepts for each directive.
var scanPatterns = map[byte]string{
	'Y': `\d{4}`, 'y': `\d\d`, 'm': `1[0-2]|0?[1-9]`, 'd': `3[01]|[12]\d|0?[1-9]`, 'j': `\d{1,3}`,
	'H': `2[0-3]|[01]?\d`, 'I': `1[0-2]|0?[1-9]`, 'M': `[0-5]?\d`, 'S': `[0-5]?\d`, 'f': `\d{1,6}`, 'p': `am|pm`,
	'b': `[a-z]{3}`, 'B': `[a-z]+`, 'a': `[a-z]{3}`, 'A': `[a-z]+day`, 'z': offsetPattern, 'Z': `UTC|GMT`, '%': `%`,
}

// scan matches text against a format, and gives what each directive's letter matched.
func scan(text, format string) (map[byte]string, error) {
	var letters []byte
	var err error
	literal := strings.Join(strings.Fields(regexp.QuoteMeta("<"+format+">")), `\s+`)
	pattern := directivePattern().ReplaceAllStringFunc(literal, func(directive string) string {
		accepted, known := scanPatterns[directive[1]]
		if !known {
			err = fmt.Errorf("the directive %s is not supported", directive)
		}
		letters = append(letters, directive[1])
		return "(" + accepted + ")"
	})
	if err != nil {
		return nil, err
	}
	compiled, err := regexp.Compile("(?i)^" + pattern + "$")
	if err != nil {
		return nil, err
	}
	// The brackets keep white space at the ends of the format from being dropped.
	m := compiled.FindStringSubmatch("<" + text + ">")
	if m == nil {
		return nil, fmt.Errorf("'%s' does not match the format '%s'", text, format)
	}
	found := map[byte]string{}
	for i, letter := range letters {
		found[letter] = m[i+1]
	}
	return found, nil
}

func strptime(args value.Args) (value.Value, error) {
	var text, format string
	if err := args.Unpack("date_string format", &text, &format); err != nil {
		return nil, err
	}
	found, err := scan(text, format)
	if err != nil {
		return nil, err
	}
	f := defaultFields
	f[6] = fraction(found['f'])
	for i, letter := range []byte("YmdHMS") {
		if digits, ok := found[letter]; ok {
			f[i] = number(digits)
		}
	}
	for letter, i := range map[byte]int{'y': 0, 'b': 1, 'B': 1} {
		if word, ok := found[letter]; ok {
			parsed, err := time.Parse(layouts[letter], word)
			if err != nil {
				return nil, fmt.Errorf("'%s' is not a month", word)
			}
			f[i] = fieldsOf(parsed)[i]
		}
	}
	if digits, ok := found['I']; ok {
		if f[3] = number(digits) % 12; strings.EqualFold(found['p'], "pm") {
			f[3] += 12
		}
	}
	if digits, ok := found['j']; ok {
		f[1], f[2] = 1, number(digits)
		f = f.in(nil, dateTimeKind).fields()
	}
	return f.checked(parseOffset(found['z']), dateTimeKind)
}
