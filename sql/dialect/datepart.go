package dialect

import "strings"

// IsUnit reports whether a word in upper case is a unit of an interval.
func IsUnit(upper string) bool {
	switch strings.TrimSuffix(upper, "S") {
	case "MILLENNIUM", "MILLENNIA", "CENTURY", "CENTURIE", "DECADE", "YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR",
		"MINUTE", "SECOND", "MILLISECOND", "MICROSECOND", "NANOSECOND", "YEAR_MONTH", "DAY_HOUR", "DAY_MINUTE",
		"DAY_SECOND", "DAY_MICROSECOND", "HOUR_MINUTE", "HOUR_SECOND", "HOUR_MICROSECOND", "MINUTE_SECOND",
		"MINUTE_MICROSECOND", "SECOND_MICROSECOND":
		return true
	}
	return false
}

// IsDatePart reports whether a word in upper case names a part of a date in some dialect.
func IsDatePart(upper string) bool {
	switch upper {
	case "Y", "YY", "YYY", "YYYY", "YR", "YRS", "ISOYEAR", "YEAROFWEEK", "YEAROFWEEKISO", "Q", "QQ", "QTR", "QTRS",
		"M", "MM", "MON", "MONS", "W", "WK", "WW", "WY", "WOY", "WEEKOFYEAR", "ISOWEEK", "WEEKISO", "WEEK_ISO",
		"WEEKOFYEARISO", "WEEKOFYEAR_ISO", "ISO_WEEK", "ISOWK", "ISOWW", "D", "DD", "DAYOFMONTH", "DAYOFWEEK", "WEEKDAY",
		"DOW", "DW", "ISODOW", "DAYOFWEEKISO", "DAYOFWEEK_ISO", "WEEKDAY_ISO", "DOW_ISO", "DW_ISO", "DAYOFYEAR", "YEARDAY",
		"DOY", "DY", "H", "HH", "HR", "HRS", "N", "MI", "MIN", "MINS", "S", "SS", "SEC", "SECS", "MS", "MSEC", "MSECS",
		"MSECOND", "MSECONDS", "MILLISEC", "MILLISECS", "MCS", "US", "USEC", "USECS", "USECOND", "USECONDS", "MICROSEC",
		"MICROSECS", "NS", "NSEC", "NANOSEC", "NSECOND", "NSECONDS", "NANOSECS", "EPOCH", "EPOCH_SECOND", "EPOCH_SECONDS",
		"EPOCH_MILLISECOND", "EPOCH_MILLISECONDS", "EPOCH_MICROSECOND", "EPOCH_MICROSECONDS", "EPOCH_NANOSECOND",
		"EPOCH_NANOSECONDS", "TIMEZONE", "TIMEZONE_HOUR", "TIMEZONE_MINUTE", "TZH", "TZM", "TZ", "TZOFFSET",
		"C", "CENT", "CENTS", "DEC", "DECS", "MIL", "MILS":
		return true
	}
	return IsUnit(upper)
}
