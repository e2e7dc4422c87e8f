package builtin

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weftsql/weft/internal/jinja/value"
)

type itemsFilter = func(items []value.Value, args value.Args) (value.Value, error)

// overItems makes a filter for anything iterable.
func overItems(f itemsFilter) filter {
	return func(v value.Value, args value.Args) (value.Value, error) {
		items, err := value.Iterate(v)
		if err != nil {
			return nil, err
		}
		return f(items, args)
	}
}

var noItem value.Value = value.Undefined{Name: "0", Owner: "the empty sequence"}

func length(v value.Value, args value.Args) (value.Value, error) {
	if n, ok := value.Len(v); ok {
		return n, args.Unpack("")
	}
	if isA[*value.Iterator](v) {
		return nil, errors.New("a generator has no length; put | list before this")
	}
	return nil, fmt.Errorf("%s has no length", value.TypeName(v))
}

func first(v value.Value, args value.Args) (value.Value, error) {
	iterator, ok := v.(*value.Iterator)
	if !ok {
		items, err := value.Iterate(v)
		if err != nil {
			return nil, err
		}
		iterator = value.NewIterator(items)
	}
	if item, ok := iterator.Next(); ok {
		return item, args.Unpack("")
	}
	return noItem, args.Unpack("")
}

func last(items []value.Value, args value.Args) (value.Value, error) {
	if len(items) == 0 {
		return noItem, args.Unpack("")
	}
	return items[len(items)-1], args.Unpack("")
}

func toList(items []value.Value, args value.Args) (value.Value, error) {
	return value.NewList(slices.Clone(items)...), args.Unpack("")
}

func reverse(v value.Value, args value.Args) (value.Value, error) {
	if s, ok := v.(string); ok {
		return value.Reverse(s), args.Unpack("")
	}
	items, err := value.Iterate(v)
	if err != nil {
		return nil, err
	}
	items = slices.Clone(items)
	slices.Reverse(items)
	if isA[*value.Iterator](v) {
		return value.NewList(items...), args.Unpack("")
	}
	return value.NewIterator(items), args.Unpack("")
}

func items(v value.Value, args value.Args) (value.Value, error) {
	if value.IsUndefined(v) {
		return value.NewIterator(nil), args.Unpack("")
	}
	dict, ok := value.AsDict(v)
	if !ok {
		return nil, fmt.Errorf("needs a dict, not %s", value.TypeName(v))
	}
	return value.NewIterator(dict.Pairs()), args.Unpack("")
}

func join(items []value.Value, args value.Args) (value.Value, error) {
	var separator value.Value = ""
	var by selector
	if err := args.Unpack("d? attribute?", &separator, &by.attribute); err != nil {
		return nil, err
	}
	parts, err := each(items, by.get)
	if err != nil {
		return nil, err
	}
	return value.Join(parts, value.Str(separator))
}

func sum(items []value.Value, args value.Args) (value.Value, error) {
	var total value.Value = 0
	var by selector
	if err := args.Unpack("attribute? start?", &by.attribute, &total); err != nil {
		return nil, err
	}
	if isA[string](total) {
		return nil, errors.New("cannot add strings; use join")
	}
	terms, err := each(items, by.get)
	for i := 0; i < len(terms) && err == nil; i++ {
		// From the second term on the total is a list of our own, and growing it avoids quadratic copying.
		list, _ := total.(*value.List)
		if term, ok := terms[i].(*value.List); ok && list != nil && i > 0 {
			list.Values = append(list.Values, term.Values...)
		} else {
			total, err = value.Binary("+", total, terms[i])
		}
	}
	return total, err
}

// unpackCount reads the arguments of batch and slice.
func unpackCount(signature string, args value.Args) (count int, fill value.Value, err error) {
	if err = args.Unpack(signature, &count, &fill); err == nil && (count < 1 || count > value.MaxItems) {
		err = fmt.Errorf("the count must be between 1 and %d", value.MaxItems)
	}
	return count, fill, err
}

func batch(items []value.Value, args value.Args) (value.Value, error) {
	size, fill, err := unpackCount("linecount fill_with?", args)
	if err != nil {
		return nil, err
	}
	var batches []value.Value
	for chunk := range slices.Chunk(slices.Clone(items), size) {
		for fill != nil && len(chunk) < size {
			chunk = append(chunk, fill)
		}
		batches = append(batches, value.NewList(chunk...))
	}
	return value.NewIterator(batches), nil
}

// columns is the slice filter: it deals the items into so many lists of nearly equal length.
func columns(items []value.Value, args value.Args) (value.Value, error) {
	count, fill, err := unpackCount("slices fill_with?", args)
	if err != nil {
		return nil, err
	}
	size, longer := len(items)/count, len(items)%count
	lists := make([]value.Value, count)
	for i := range lists {
		column := slices.Clone(items[i*size+min(i, longer) : (i+1)*size+min(i+1, longer)])
		if fill != nil && i >= longer {
			column = append(column, fill)
		}
		lists[i] = value.NewList(column...)
	}
	return value.NewIterator(lists), nil
}
