package interval

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ParseTime reads a date, a timestamp, epoch milliseconds, or a time relative to now: "yesterday", "7 days ago",
// "1 year" (ago), "in 1 week". As in SQLMesh, relative times count from midnight unless they name a part of a day.
func ParseTime(text string, now Time) (Time, error) {
	t, _, err := parse(text, now)
	return t, err
}

// ParseEnd is ParseTime for an inclusive end: a date without a time of day means the end of that day.
func ParseEnd(text string, now Time) (Time, error) {
	t, isDate, err := parse(text, now)
	if isDate {
		t += day
	}
	return t, err
}

// ParseExpiry is ParseTime for a time to live: it counts from now itself, not from midnight.
func ParseExpiry(text string, now Time) (Time, error) {
	if t, _, ok := parseRelative(text, now); ok {
		return t, nil
	}
	return 0, fmt.Errorf("%q is not a time to live such as 'in 1 week'", text)
}

func parse(text string, now Time) (t Time, isDate bool, err error) {
	text = strings.TrimSpace(text)
	if t, isDate, ok := parseAbsolute(text); ok {
		return t, isDate, nil
	}
	t, isDate, ok := parseRelative(text, now)
	if !ok {
		return 0, false, fmt.Errorf("%q is not a date or time such as 2024-01-31, '2024-01-31 12:00' or '7 days ago'", text)
	}
	if isDate {
		t = t.truncate(day)
	}
	return t, isDate, nil
}

var (
	dateLayouts = []string{
		time.DateOnly, "2006-1-2", "2006/1/2", "20060102", "2006-01", "2006", "1/2/2006",
		"Jan 2 2006", "Jan 2, 2006", "January 2 2006", "January 2, 2006", "2 Jan 2006", "2 January 2006",
	}
	clockLayouts = []string{" 15:04:05", " 15:04", "T15:04:05", "T15:04", " 15", "T15"}
	zoneLayouts  = []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC"}
)

func parseAbsolute(text string) (t Time, isDate, ok bool) {
	for _, date := range dateLayouts {
		parsed, err := time.Parse(date, text)
		if err == nil {
			return Of(parsed), true, true
		}
		if fault, ok := err.(*time.ParseError); !ok || !strings.Contains(fault.Message, "extra text") {
			continue
		}
		for _, clock := range clockLayouts {
			for _, zone := range zoneLayouts {
				if parsed, err := time.Parse(date+clock+zone, text); err == nil {
					return Of(parsed), false, true
				}
			}
		}
	}
	// Up to ten digits are a mistyped date, or epoch seconds, rather than an instant early in 1970.
	millis, err := strconv.ParseInt(text, 10, 64)
	inRange := millis >= int64(Beginning/1000) && millis <= int64(Forever/1000)
	return Time(millis) * 1000, false, err == nil && inRange && (len(text) > 10 || millis == 0)
}

// parseRelative reads amounts of units, such as "1 month and 2 days ago". isDate is false if one is shorter than a day.
func parseRelative(text string, now Time) (t Time, isDate, ok bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	switch text {
	case "now":
		return now, false, true
	case "today":
		return now, true, true
	case "yesterday":
		return now - day, true, true
	case "tomorrow":
		return now + day, true, true
	}
	sign, words := direction(strings.Fields(strings.NewReplacer(",", " ", " and ", " ").Replace(text)))
	if len(words) == 0 || len(words)%2 != 0 {
		return 0, false, false
	}
	t, isDate = now, true
	for ; len(words) > 0; words = words[2:] {
		n, counted := amount(words[0])
		length, months := duration(words[1])
		if !counted || length == 0 || Time(n) > (Forever-Beginning)/length {
			return 0, false, false
		}
		if months > 0 {
			t = Month.Add(t, sign*n*months)
		} else {
			t += Time(sign*n) * length
		}
		isDate = isDate && length >= day
	}
	return t, isDate, Beginning <= t && t <= Forever
}

// direction takes off the words that say whether a time lies ahead (+1) or behind (-1).
func direction(words []string) (sign int, rest []string) {
	n := len(words)
	switch {
	case n < 2:
		return 0, nil
	case words[0] == "in":
		return +1, words[1:]
	case words[0] == "next":
		return +1, append([]string{"1"}, words[1:]...)
	case words[0] == "last":
		return -1, append([]string{"1"}, words[1:]...)
	case words[n-1] == "ago":
		return -1, words[:n-1]
	case words[n-2] == "from" && words[n-1] == "now":
		return +1, words[:n-2]
	}
	return -1, words
}

func amount(word string) (int, bool) {
	if word == "a" || word == "an" {
		return 1, true
	}
	for i, name := range []string{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"} {
		if word == name {
			return i + 1, true
		}
	}
	n, err := strconv.Atoi(word)
	return n, err == nil && n >= 0
}

func duration(word string) (length Time, months int) {
	switch word = strings.TrimSuffix(word, "s"); word {
	case "second", "sec":
		return second, 0
	case "minute", "min":
		return minute, 0
	case "hour", "day", "week", "month", "quarter", "year":
		return Unit(word).size()
	}
	return 0, 0
}
