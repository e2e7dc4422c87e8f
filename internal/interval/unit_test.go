package interval

import (
	"testing"

	"pgregory.net/rapid"
)

var allUnits = []Unit{FiveMinute, QuarterHour, HalfHour, Hour, Day, Week, Month, Quarter, Year}

func TestFloor(t *testing.T) {
	wants := []string{"2024-08-18 13:55:00", "2024-08-18 13:45:00", "2024-08-18 13:30:00", "2024-08-18 13:00:00", "2024-08-18", "2024-08-12", "2024-08-01", "2024-07-01", "2024-01-01"}
	for i, u := range allUnits {
		if got := u.Floor(at(t, "2024-08-18 13:59:59")).String(); got != wants[i] {
			t.Errorf("%s: got %s, want %s", u, got, wants[i])
		}
		if u.Floor(Beginning) != Beginning || u.Add(u.Floor(Forever), 1) <= Forever {
			t.Errorf("%s fails at the ends of time", u)
		}
	}
}

func TestUnitsTileTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		u := rapid.SampledFrom(allUnits).Draw(t, "unit")
		instant := Time(rapid.Int64Range(-4e15, 4e15).Draw(t, "instant"))
		n, size := rapid.IntRange(1, 60).Draw(t, "intervals"), rapid.IntRange(1, 70).Draw(t, "size")
		start := u.Floor(instant)
		if start > instant || u.Add(start, 1) <= instant || u.Ceil(start) != start || u.Ceil(start+1) != u.Add(start, 1) {
			t.Fatalf("%s is not in the interval from %s", instant, start)
		}
		end := u.Add(start, n)
		r := Range{start, end - Time(rapid.IntRange(0, 1).Draw(t, "partial"))}
		if u.Add(end, -n) != start || u.Count(r) != n || u.Cover(Set{r})[0] != (Range{start, end}) {
			t.Fatalf("%s is not %d intervals", r, n)
		}
		batches := u.Split(r, size)
		if whole := NewSet(batches...); len(whole) != 1 || whole[0] != r || len(batches) != (n+size-1)/size || u.Count(batches[0]) != min(n, size) {
			t.Fatalf("%s splits into %s", r, batches)
		}
	})
}
