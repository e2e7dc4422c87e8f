package modules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weftsql/weft/internal/jinja/value"
)

// itertoolsModule leaves out the endless iterators, since all items are made at once.
var itertoolsModule = value.Attrs{
	"chain": class{chain, value.Attrs{"from_iterable": value.Func(func(args value.Args) (value.Value, error) {
		var iterables []value.Value
		if err := args.Unpack("iterable", &iterables); err != nil {
			return nil, err
		}
		return chain(value.Positional(iterables...))
	})}},
	"accumulate":                    value.Func(accumulate),
	"compress":                      value.Func(compress),
	"islice":                        value.Func(islice),
	"product":                       value.Func(product),
	"repeat":                        value.Func(repeat),
	"zip_longest":                   value.Func(zipLongest),
	"permutations":                  arrangements(func(chosen []int, i int) bool { return !slices.Contains(chosen, i) }),
	"combinations":                  arrangements(func(chosen []int, i int) bool { return i > chosen[len(chosen)-1] }),
	"combinations_with_replacement": arrangements(func(chosen []int, i int) bool { return i >= chosen[len(chosen)-1] }),
}

// pools reads the positional arguments as iterables, and the keywords into the targets.
func pools(args value.Args, signature string, targets ...any) (lists [][]value.Value, err error) {
	lists = make([][]value.Value, len(args.Positional))
	total := 0
	for i, iterable := range args.Positional {
		if lists[i], err = value.Iterate(iterable); err != nil {
			return nil, err
		}
		if total += len(lists[i]); total > value.MaxItems {
			return nil, value.ErrTooMany
		}
	}
	return lists, value.Args{Keywords: args.Keywords}.Unpack(signature, targets...)
}

func chain(args value.Args) (value.Value, error) {
	lists, err := pools(args, "")
	return value.NewIterator(slices.Concat(lists...)), err
}

func accumulate(args value.Args) (value.Value, error) {
	var items []value.Value
	err := args.Unpack("iterable", &items)
	totals := slices.Clone(items)
	for i := 1; i < len(totals) && err == nil; i++ {
		totals[i], err = value.Binary("+", totals[i-1], totals[i])
	}
	return value.NewIterator(totals), err
}

func compress(args value.Args) (value.Value, error) {
	var items, selectors, kept []value.Value
	err := args.Unpack("data selectors", &items, &selectors)
	for i := range min(len(items), len(selectors)) {
		if value.Truth(selectors[i]) {
			kept = append(kept, items[i])
		}
	}
	return value.NewIterator(kept), err
}

func islice(args value.Args) (value.Value, error) {
	var items []value.Value
	var start, stop, step value.Value
	if err := args.Unpack("iterable start stop? step?", &items, &start, &stop, &step); err != nil {
		return nil, err
	}
	if len(args.Positional) == 2 {
		start, stop = nil, start
	}
	part, err := value.Slice(value.Tuple(items), start, stop, step)
	picked, _ := part.(value.Tuple)
	return value.NewIterator(picked), err
}

func repeat(args value.Args) (value.Value, error) {
	var item value.Value
	var times int
	if err := args.Unpack("object times", &item, &times); err != nil {
		return nil, err
	}
	repeated, err := value.Binary("*", value.Tuple{item}, times)
	items, _ := repeated.(value.Tuple)
	return value.NewIterator(items), err
}

func zipLongest(args value.Args) (value.Value, error) {
	var fill value.Value
	lists, err := pools(args, "fillvalue?", &fill)
	var rows []value.Value
	for column, list := range lists {
		if len(list)*len(lists) > value.MaxItems {
			return nil, value.ErrTooMany
		}
		for i, item := range list {
			if i == len(rows) {
				rows = append(rows, slices.Repeat(value.Tuple{fill}, len(lists)))
			}
			rows[i].(value.Tuple)[column] = item
		}
	}
	return value.NewIterator(rows), err
}

// maxArrangement is the longest tuple that product, permutations and combinations make.
const maxArrangement = 100

var errArrangement = fmt.Errorf("the length of each result must be between 0 and %d", maxArrangement)

func product(args value.Args) (value.Value, error) {
	times := 1
	lists, err := pools(args, "repeat?", &times)
	if err != nil || times < 0 || times > maxArrangement || times*len(lists) > maxArrangement {
		return nil, cmp.Or(err, errArrangement)
	}
	return arrange(slices.Repeat(lists, times), func([]int, int) bool { return true })
}

func arrangements(allowed func(chosen []int, next int) bool) value.Func {
	return func(args value.Args) (value.Value, error) {
		var items []value.Value
		var size value.Value
		err := args.Unpack("iterable r?", &items, &size)
		length := len(items)
		if err = cmp.Or(err, value.Positional(size).Unpack("r?", &length)); err != nil || length < 0 || length > maxArrangement {
			return nil, cmp.Or(err, errArrangement)
		}
		return arrange(slices.Repeat([][]value.Value{items}, length), allowed)
	}
}

// arrange lists the ways to take an item from each list, such that each position after the first is allowed.
func arrange(lists [][]value.Value, allowed func(chosen []int, next int) bool) (value.Value, error) {
	var rows []value.Value
	budget := 8 * value.MaxItems
	var extend func(chosen []int)
	extend = func(chosen []int) {
		if len(chosen) == len(lists) {
			row := make(value.Tuple, len(lists))
			for i, position := range chosen {
				row[i] = lists[i][position]
			}
			rows, budget = append(rows, row), budget-len(row)-8
			return
		}
		for i := 0; i < len(lists[len(chosen)]) && budget > 0; i++ {
			if budget--; len(chosen) == 0 || allowed(chosen, i) {
				extend(append(chosen, i))
			}
		}
	}
	if extend(make([]int, 0, len(lists))); budget <= 0 {
		return nil, value.ErrTooMany
	}
	return value.NewIterator(rows), nil
}
