package seed

import (
	"bytes"
	"strings"
	"time"
)

const utcSuffix = "+00:00"

// moment is a date with an optional time of day, as written.
type moment struct {
	year, month, day     int
	hour, minute, second int
	fraction             string // digits
	offset               time.Duration
	hasClock, hasZone    bool
}

// appendMoment respells a date or a timestamp as ISO 8601. One with an offset is moved to UTC.
func appendMoment(out []byte, cell string, order convention, c class) ([]byte, verdict) {
	var m moment
	clock, result := m.readDate(cell, order, c != inferred)
	if result == invalid || !m.isRealDate() || clock != "" && !m.readClock(clock) {
		return out, invalid
	}
	if m.offset != 0 && c != date {
		utc := time.Date(m.year, time.Month(m.month), m.day, m.hour, m.minute, 0, 0, time.UTC).Add(-m.offset)
		m.year, m.month, m.day, m.hour, m.minute = utc.Year(), int(utc.Month()), utc.Day(), utc.Hour(), utc.Minute()
	}
	out = appendPair(appendPair(out, m.year/100), m.year%100)
	out = appendPair(append(appendPair(append(out, '-'), m.month), '-'), m.day)
	if c == date || c == inferred && !m.hasClock {
		return out, result
	}
	out = appendPair(append(out, ' '), m.hour)
	out = appendPair(append(appendPair(append(out, ':'), m.minute), ':'), m.second)
	if m.fraction != "" {
		out = append(append(out, '.'), m.fraction...)
	}
	if m.hasZone && c != timestamp {
		out = append(out, utcSuffix...)
	}
	return out, result
}

func appendPair(out []byte, n int) []byte { return append(out, byte('0'+n/10), byte('0'+n%10)) }

// value gives the number that up to four digits spell, or -1.
func value(text string) int {
	n := 0
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return -1
		}
		n = n*10 + int(text[i]-'0')
	}
	if text == "" || len(text) > 4 {
		return -1
	}
	return n
}

// readDate gives what follows the date. Forms that could be something else, such as 20240131 and 1.2.24, are dates only
// where one was declared.
func (m *moment) readDate(cell string, order convention, declared bool) (rest string, result verdict) {
	if len(cell) >= 10 && cell[4] == '-' && cell[7] == '-' && value(cell[8:10]) >= 0 && value(cell[5:7]) >= 0 {
		m.year, m.month, m.day = value(cell[:4]), value(cell[5:7]), value(cell[8:10])
		return cell[10:], universal
	}
	if compact, rest := cutDigits(cell); declared && len(compact) == 8 {
		m.year, m.month, m.day = value(compact[:4]), value(compact[4:6]), value(compact[6:])
		return rest, universal
	}
	parts, rest := cutDateParts(cell)
	year, month, day := parts[2], parts[1], parts[0]
	result = universal
	switch {
	case len(parts[0]) == 4 && value(parts[0]) >= 0:
		year, day = day, year
	case monthNamed(parts[0]) > 0:
		month, day = day, month
	case monthNamed(parts[1]) > 0:
	case order == yearFirst && (len(year) > 2 || !strings.HasPrefix(cell[len(day):], "-")):
		return rest, invalid
	case order == yearFirst:
		year, day, result = day, year, valid
	case order == monthFirst:
		month, day, result = day, month, valid
	default:
		result = valid
	}
	m.year, m.month, m.day = value(year), max(value(month), monthNamed(month)), value(day)
	switch {
	case len(year) == 2 && declared && m.year >= 0:
		m.year = 1969 + (m.year+31)%100 // POSIX's century
	case len(year) != 4:
		result = invalid
	}
	return rest, result
}

// cutDateParts takes three numbers or month names, passing over a weekday before them and the "th" of "4th".
func cutDateParts(text string) (parts [3]string, rest string) {
	if word, after := cutLetters(text); abbreviates(word, 7, func(i int) string { return time.Weekday(i - 1).String() }) > 0 {
		text = after
	}
	for i := range parts {
		if i > 0 || strings.HasPrefix(text, ",") || strings.HasPrefix(text, " ") {
			text = strings.TrimLeft(text, "-/., ")
		}
		if parts[i], rest = cutDigits(text); parts[i] == "" {
			parts[i], rest = cutLetters(text)
		} else if word, after := cutLetters(rest); word == "st" || word == "nd" || word == "rd" || word == "th" {
			rest = after
		}
		text = rest
	}
	return parts, rest
}

func cutLetters(text string) (word, rest string) {
	n := 0
	for n < len(text) && (text[n]|0x20)-'a' < 26 {
		n++
	}
	return text[:n], text[n:]
}

func monthNamed(word string) int {
	return abbreviates(word, 12, func(i int) string { return time.Month(i).String() })
}

// abbreviates gives the number, from 1, of the name that starts with word, or -1.
func abbreviates(word string, count int, name func(int) string) int {
	for i := 1; i <= count && len(word) >= 3 && word[0] > '9'; i++ {
		if full := name(i); len(word) <= len(full) && strings.EqualFold(word, full[:len(word)]) {
			return i
		}
	}
	return -1
}

func (m *moment) isRealDate() bool {
	if m.year < 1 || m.month < 1 || m.month > 12 || m.day < 1 {
		return false
	}
	return m.day <= 28 || m.day <= time.Date(m.year, time.Month(m.month)+1, 0, 0, 0, 0, 0, time.UTC).Day()
}

// readClock reads H:MM[:SS[.fraction]] [AM|PM] [zone].
func (m *moment) readClock(text string) bool {
	if text[0] != ' ' && text[0] != 'T' && text[0] != ',' {
		return false
	}
	hour, text := cutDigits(strings.TrimLeft(text[1:], " "))
	text, m.hasClock = strings.CutPrefix(text, ":")
	minute, text := cutDigits(text)
	m.hour, m.minute = value(hour), value(minute)
	if after, found := strings.CutPrefix(text, ":"); found {
		var second string
		second, text = cutDigits(after)
		if m.second = value(second); text != "" && (text[0] == '.' || text[0] == ',') {
			m.fraction, text = cutDigits(text[1:])
		}
	}
	if text != "" && !m.readZone(m.readMeridiem(text)) {
		return false
	}
	return m.hasClock && uint(m.hour) < 24 && uint(m.minute) < 60 && uint(m.second) < 60
}

func (m *moment) readMeridiem(text string) (rest string) {
	word, rest := cutLetters(strings.TrimLeft(text, " \u00a0\u202f"))
	switch {
	case m.hour < 1 || m.hour > 12:
		return text
	case strings.EqualFold(word, "AM"):
		m.hour %= 12
	case strings.EqualFold(word, "PM"):
		m.hour = m.hour%12 + 12
	default:
		return text
	}
	return rest
}

func (m *moment) readZone(text string) bool {
	name, text := cutLetters(strings.TrimLeft(text, " "))
	if name != "" && name != "Z" && name != "UTC" && name != "GMT" {
		return false
	}
	if m.hasZone = name != "" || text != ""; text == "" {
		return true
	}
	hours, minutes, found := strings.Cut(text[1:], ":")
	if !found && len(hours) == 4 {
		hours, minutes = hours[:2], hours[2:]
	} else if !found {
		minutes = "0"
	}
	m.offset = time.Duration(value(hours)*60+value(minutes)) * time.Minute
	if text[0] == '-' {
		m.offset = -m.offset
	}
	return (text[0] == '+' || text[0] == '-') && uint(value(hours)) < 24 && uint(value(minutes)) < 60
}

// momentRange is what decides the type that holds a column's dates.
type momentRange struct{ hasClock, hasZone bool }

func (r *momentRange) note(canonical []byte) {
	r.hasClock = r.hasClock || len(canonical) > len(time.DateOnly)
	r.hasZone = r.hasZone || bytes.HasSuffix(canonical, []byte(utcSuffix))
}

func (r *momentRange) typeName() string {
	switch {
	case r.hasZone:
		return "TIMESTAMPTZ"
	case r.hasClock:
		return "TIMESTAMP"
	}
	return "DATE"
}
