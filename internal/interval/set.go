package interval

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// Set is sorted, merged, non-empty ranges. Operations never modify their operands, and the empty set is nil.
type Set []Range

// NewSet makes a set of any ranges.
func NewSet(ranges ...Range) Set {
	sorted := slices.Clone(ranges)
	slices.SortFunc(sorted, func(a, b Range) int { return cmp.Compare(a.Start, b.Start) })
	var set Set
	for _, r := range sorted {
		set = set.extend(r)
	}
	return set
}

// extend adds, in place, a range that starts no earlier than any in the set.
func (s Set) extend(r Range) Set {
	switch last := len(s) - 1; {
	case r.Empty():
	case last >= 0 && r.Start <= s[last].End:
		s[last].End = max(s[last].End, r.End)
	default:
		s = append(s, r)
	}
	return s
}

// Union gives the time that is in either set.
func (s Set) Union(o Set) Set { return NewSet(slices.Concat(s, o)...) }

// Minus gives the time that is in s and not in o.
func (s Set) Minus(o Set) Set {
	var rest Set
	for _, r := range s {
		for len(o) > 0 && o[0].Start < r.End {
			rest = rest.extend(Range{r.Start, o[0].Start})
			r.Start = max(r.Start, o[0].End)
			if o[0].End > r.End {
				break // it may cut the next range too
			}
			o = o[1:]
		}
		rest = rest.extend(r)
	}
	return rest
}

// Intersect gives the time that is in both sets.
func (s Set) Intersect(o Set) Set { return s.Minus(s.Minus(o)) }

// Hull gives the smallest range that holds the set, or the zero Range when it is empty.
func (s Set) Hull() Range {
	if len(s) == 0 {
		return Range{}
	}
	return Range{s[0].Start, s[len(s)-1].End}
}

// String lists the ranges as users say them.
func (s Set) String() string {
	parts := make([]string, len(s))
	for i, r := range s {
		parts[i] = r.String()
	}
	return strings.Join(parts, ", ")
}

// MarshalJSON writes [[start,end],...].
func (s Set) MarshalJSON() ([]byte, error) {
	pairs := make([][2]Time, len(s))
	for i, r := range s {
		pairs[i] = [2]Time{r.Start, r.End}
	}
	return json.Marshal(pairs)
}

// UnmarshalJSON is the inverse of MarshalJSON.
func (s *Set) UnmarshalJSON(data []byte) error {
	var pairs [][2]Time
	if err := json.Unmarshal(data, &pairs); err != nil {
		return err
	}
	ranges := make([]Range, len(pairs))
	for i, pair := range pairs {
		ranges[i] = Range{pair[0], pair[1]}
	}
	*s = NewSet(ranges...)
	return nil
}
