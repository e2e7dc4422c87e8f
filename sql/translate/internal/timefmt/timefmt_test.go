package timefmt

import "testing"

func TestBothWays(t *testing.T) {
	for _, c := range []struct {
		codes            Codes
		format, strftime string
	}{
		{Postgres, `YYYY-MM-DD"T"HH24:MI:SS.US`, "%Y-%m-%dT%H:%M:%S.%f"},
		{Postgres, "FMMonth FMDD, %", "%B %-d, %%"},
		{Snowflake, "DD MON YY HH12 AM", "%d %b %y %I %p"},
		{MySQL, "%T on %W, %c/%e", "%H:%M:%S on %A, %-m/%-d"},
		{BigQuery, "%F %%", "%Y-%m-%d %%"},
		{Java, "yyyyMMdd 'at' H:mm", "%Y%m%d at %-H:%M"},
	} {
		if got, err := c.codes.ToStrftime(c.format, Printing); got != c.strftime {
			t.Errorf("%s: got %q, %v", c.format, got, err)
		}
		if got, err := c.codes.FromStrftime(c.strftime, Printing); got != c.format {
			t.Errorf("%s: got %q, %v", c.strftime, got, err)
		}
	}
}

func TestCodesThatPrintSomethingElseAreOnlyForReading(t *testing.T) {
	for _, format := range []string{"Month", "MON"} {
		if got, err := Postgres.ToStrftime(format, Printing); err == nil {
			t.Errorf("%s is printed as %s", format, got)
		}
		if _, err := Postgres.ToStrftime(format, Reading); err != nil {
			t.Errorf("%s: %v", format, err)
		}
	}
	if got, err := Java.ToStrftime("yyyyy", Reading); err == nil {
		t.Errorf("a run of letters is cut, into %s", got)
	}
}
