package interval

import "testing"

func at(t interface{ Fatal(...any) }, text string) Time {
	parsed, err := ParseTime(text, 0)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestParse(t *testing.T) {
	now := at(t, "2024-03-31 10:30")
	for text, want := range map[string][2]string{ // as a start, and as an end
		"2024-01-02":                {"2024-01-02", "2024-01-03"},
		" 2024/1/2 ":                {"2024-01-02", "2024-01-03"},
		"20240102":                  {"2024-01-02", "2024-01-03"},
		"Jan 2, 2024":               {"2024-01-02", "2024-01-03"},
		"2024-01-02 00:00":          {"2024-01-02", "2024-01-02"},
		"2024-01-02T03:04:05+01:00": {"2024-01-02 02:04:05", "2024-01-02 02:04:05"},
		"1704153600000":             {"2024-01-02", "2024-01-02"},
		"now":                       {"2024-03-31 10:30:00", "2024-03-31 10:30:00"},
		"Yesterday":                 {"2024-03-30", "2024-03-31"},
		"7 days ago":                {"2024-03-24", "2024-03-25"},
		"a month ago":               {"2024-02-29", "2024-03-01"},
		"1 year":                    {"2023-03-31", "2023-04-01"},
		"in 1 week":                 {"2024-04-07", "2024-04-08"},
		"1 day and 2 hours ago":     {"2024-03-30 08:30:00", "2024-03-30 08:30:00"},
	} {
		start, startErr := ParseTime(text, now)
		end, endErr := ParseEnd(text, now)
		if got := [2]string{start.String(), end.String()}; got != want || startErr != nil || endErr != nil {
			t.Errorf("%s: got %s, %v, %v; want %s", text, got, startErr, endErr, want)
		}
	}
	for _, text := range []string{"", "soon", "2024-02-30", "20241301", "202401", "2024010203", "2024-01-02 25:00", "3 moons ago", "99999999999 years ago", "in"} {
		if got, err := ParseTime(text, now); err == nil {
			t.Errorf("%q was read as %s", text, got)
		}
	}
	if got, err := ParseExpiry("in 1 week", now); err != nil || got != now+7*day {
		t.Errorf("a time to live must count from now: %s, %v", got, err)
	}
}

func TestStrftime(t *testing.T) {
	for format, want := range map[string]string{
		"%Y%m%d":               "20230101",
		"%Y-%m-%d %H:%M:%S.%f": "2023-01-01 15:04:05.000600",
		"%-d/%-m/%y %-I%p":     "1/1/23 3PM",
		"%a %b %j Jan 2006":    "Sun Jan 001 Jan 2006",
		"%G-W%V-%u %U %W %w":   "2022-W52-7 01 00 0",
		"100%% %Q %":           "100% %Q %",
	} {
		if got := Strftime(at(t, "2023-01-01 15:04:05.0006"), format); got != want {
			t.Errorf("%s: got %s, want %s", format, got, want)
		}
	}
}
