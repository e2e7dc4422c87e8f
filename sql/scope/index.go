package scope

import (
	"iter"
	"strings"
)

// index finds names in a list that may grow, ignoring case. Short lists are scanned, which is faster than a map.
type index struct {
	places map[string][]int
	size   int
}

const shortList = 32

// find yields the places of the name in names.
func (x *index) find(names []string, name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := x.next(names, name, 0); at >= 0 && yield(at); {
			at = x.next(names, name, at+1)
		}
	}
}

// next gives the first place of the name that is not before from, or -1.
func (x *index) next(names []string, name string, from int) int {
	if len(names) <= shortList {
		for i := from; i < len(names); i++ {
			if len(names[i]) == len(name) && strings.EqualFold(names[i], name) {
				return i
			}
		}
		return -1
	}
	if x.places == nil {
		x.places = make(map[string][]int, len(names))
	}
	for ; x.size < len(names); x.size++ {
		key := strings.ToLower(names[x.size])
		x.places[key] = append(x.places[key], x.size)
	}
	for _, at := range x.places[strings.ToLower(name)] {
		if at >= from {
			return at
		}
	}
	return -1
}

// slab hands out small slices from few allocations.
type slab[T any] struct{ free []T }

func (s *slab[T]) take(n int) []T {
	if n > len(s.free) {
		s.free = make([]T, max(n, 16))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

// pop moves the top of a stack, from start on, into the slab.
func (s *slab[T]) pop(stack *[]T, start int) []T {
	taken := s.take(len(*stack) - start)
	copy(taken, (*stack)[start:])
	*stack = (*stack)[:start]
	return taken
}
