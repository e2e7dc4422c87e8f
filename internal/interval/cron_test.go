package interval

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCron(t *testing.T) {
	for _, test := range []struct {
		expression, zone, now, floor, next string
		unit                               Unit
	}{
		{"@daily", "", "2024-03-05", "2024-03-05", "2024-03-06", Day},
		{"@weekly", "", "2024-03-05", "2024-03-03", "2024-03-10", Day},
		{"@monthly", "", "2024-03-05", "2024-03-01", "2024-04-01", Month},
		{"@YEARLY", "", "1969-03-05", "1969-01-01", "1970-01-01", Year},
		{"0 0 1 */3 *", "", "2024-03-05", "2024-01-01", "2024-04-01", Month},
		{"*/10 * * * *", "", "2024-03-05 10:09:59", "2024-03-05 10:00", "2024-03-05 10:10", FiveMinute},
		{"15,45 22-2 * * *", "", "2024-03-05 12:00", "2024-03-05 02:45", "2024-03-05 22:15", HalfHour},
		{"0 9 ? * MON-FRI", "", "2024-03-10", "2024-03-08 09:00", "2024-03-11 09:00", Day},
		{"0 0 * * sat-sun", "", "2024-03-05", "2024-03-03", "2024-03-09", Day},
		{"0 0 13 * 7", "", "2024-03-11", "2024-03-10", "2024-03-13", Day},
		{"0 0 L * *", "", "2024-03-05", "2024-02-29", "2024-03-31", Month},
		{"0 0 * * fri#2", "", "2024-03-05", "2024-02-09", "2024-03-08", Month},
		{"0 0 * * L5", "", "2024-03-05", "2024-02-23", "2024-03-29", Month},
		{"0 0 29 feb *", "", "2023-03-05", "2020-02-29", "2024-02-29", Year},
		{"@hourly", "Asia/Kolkata", "2024-03-05 10:00", "2024-03-05 09:30", "2024-03-05 10:30", Hour},
		// 02:30 does not happen on the first of these days, and 01:30 happens twice on the second.
		{"30 2 * * *", "America/New_York", "2024-03-10 07:00", "2024-03-10 07:00", "2024-03-11 06:30", Day},
		{"30 1 * * *", "America/New_York", "2024-11-03 06:45", "2024-11-03 05:30", "2024-11-04 06:30", Day},
		{"30 * * * *", "America/New_York", "2024-11-03 06:00", "2024-11-03 05:30", "2024-11-03 06:30", Hour},
		{"@daily", "Europe/Oslo", "2040-12-31 12:00", "2040-12-30 23:00", "2040-12-31 23:00", Day},
	} {
		c, err := ParseCron(test.expression, test.zone)
		if err != nil {
			t.Fatal(err)
		}
		if now := at(t, test.now); c.Floor(now) != at(t, test.floor) || c.Next(now) != at(t, test.next) || c.Unit() != test.unit {
			t.Errorf("%v: got %s, %s, %s", test, c.Floor(now), c.Next(now), c.Unit())
		}
	}
}

func TestCronFaults(t *testing.T) {
	for expression, want := range map[string]string{
		"daily": "five fields", "60 * * * *": `minute "60"`, "*/0 * * * *": "step", "0 0 30 2 *": "no date", "* * * * *": "5 minutes", "0 0 * * 1#6": "week",
	} {
		if _, err := ParseCron(expression, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", expression, err, want)
		}
	}
	if _, err := ParseCron("@daily", "Mars/Olympus"); err == nil {
		t.Error("an unknown zone was accepted")
	}
}

// Around changes of the clocks, Floor and Next agree with watching a clock tick.
func TestCronAgreesWithAClock(t *testing.T) {
	changes := [][2]string{
		{"America/New_York", "2024-03-10"}, {"America/New_York", "2024-11-03"}, {"Europe/Oslo", "2044-10-30"}, {"UTC", "1970-01-01"},
		{"Australia/Lord_Howe", "2024-04-07"}, {"Australia/Lord_Howe", "2024-10-06"}, {"America/Sao_Paulo", "2018-11-04"}, {"Pacific/Apia", "2011-12-30"},
	}
	rapid.Check(t, func(t *rapid.T) {
		change := rapid.SampledFrom(changes).Draw(t, "change")
		minutes := rapid.SampledFrom([]string{"0", "30", "*/15", "5,45"}).Draw(t, "minutes")
		hours := rapid.SampledFrom([]string{"*", "0", "1", "2", "3", "1-2", "*/2", "23"}).Draw(t, "hours")
		c, err := ParseCron(minutes+" "+hours+" * * *", change[0])
		if err != nil {
			t.Fatal(err)
		}
		const tick = 5 * minute
		start := at(t, change[1]) - 2*day
		var last Time
		highest := start + c.offsetAt(start) - tick
		for now := start; now < start+4*day; now += tick {
			wall, fires := now+c.offsetAt(now), false
			if hours == "*" {
				highest = min(highest, wall-tick)
			}
			for ; highest < wall; highest += tick {
				clock := (highest + tick).Std()
				fires = fires || has(c.hours, clock.Hour()) && has(c.minutes, clock.Minute())
			}
			if fires && (c.Next(now-1) != now || last != 0 && c.Next(last) != now) {
				t.Fatalf("Next misses %s, after %s", now, last)
			} else if fires {
				last = now
			}
			if last != 0 && c.Floor(now) != last {
				t.Fatalf("Floor(%s) is %s, want %s", now, c.Floor(now), last)
			}
		}
	})
}

func BenchmarkCronFloor(b *testing.B) {
	c, err := ParseCron("30 6 * * *", "America/New_York")
	if err != nil {
		b.Fatal(err)
	}
	for now := at(b, "2024-03-05"); b.Loop(); {
		c.Floor(now)
	}
}
