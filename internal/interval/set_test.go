package interval

import (
	"encoding/json"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// drawSet gives a set within 0 to 63, and the same as bits.
func drawSet(t *rapid.T) (Set, uint64) {
	var ranges []Range
	for range rapid.IntRange(0, 6).Draw(t, "ranges") {
		start := rapid.IntRange(1, 50).Draw(t, "start")
		ranges = append(ranges, Range{Time(start), Time(start + rapid.IntRange(-1, 12).Draw(t, "length"))})
	}
	return NewSet(ranges...), bitsOf(ranges)
}

func bitsOf(ranges []Range) (bits uint64) {
	for _, r := range ranges {
		for at := r.Start; at < r.End; at++ {
			bits |= 1 << at
		}
	}
	return bits
}

func TestSetsAgreeWithBits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, x := drawSet(t)
		b, y := drawSet(t)
		check := func(name string, got Set, want uint64) {
			for i, r := range got {
				if r.Empty() || i > 0 && got[i-1].End >= r.Start {
					t.Fatalf("%s is not sorted and merged: %d", name, got)
				}
			}
			if bitsOf(got) != want {
				t.Fatalf("%s of %d and %d is %d", name, a, b, got)
			}
		}
		check("union", a.Union(b), x|y)
		check("difference", a.Minus(b), x&^y)
		check("intersection", a.Intersect(b), x&y)
		check("first operand", a, x)
		check("second operand", b, y)

		var restored Set
		if text, err := json.Marshal(a); err != nil || json.Unmarshal(text, &restored) != nil || !slices.Equal(restored, a) {
			t.Fatalf("%d came back from %s as %d", a, text, restored)
		}
	})
}

func TestSetAsText(t *testing.T) {
	s := NewSet(Range{0, 3 * day}, Range{4 * day, 4*day + 2*hour})
	if got, want := s.String(), "1970-01-01 - 1970-01-03, 1970-01-05 00:00:00 - 1970-01-05 01:59:59"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if text, err := json.Marshal(Set{{1, 2}}); err != nil || string(text) != "[[1,2]]" {
		t.Errorf("stored as %s, %v", text, err)
	}
}
