package builtin

import (
	"errors"
	"fmt"
	"strings"

	"github.com/weftsql/weft/internal/jinja/value"
)

// selector picks out the part of an item that a filter's attribute argument names.
type selector struct {
	attribute     value.Value // nil for the item itself, a position, or a path such as "a.0.b"
	fallback      value.Value // for what is undefined, unless nil
	caseSensitive bool
}

func (s selector) get(item value.Value) (_ value.Value, err error) {
	path, isPath := s.attribute.(string)
	if s.attribute == nil {
		return item, nil
	}
	if !isPath {
		return s.step(item, s.attribute)
	}
	for name := range strings.SplitSeq(path, ".") {
		if item, err = s.step(item, value.PathKey(name)); err != nil {
			return nil, err
		}
	}
	return item, nil
}

func (s selector) step(item, key value.Value) (value.Value, error) {
	item, err := value.Item(item, key)
	if s.fallback != nil && value.IsUndefined(item) {
		item = s.fallback
	}
	return item, err
}

// key is what the item is ordered or grouped by.
func (s selector) key(item value.Value) (value.Value, error) {
	item, err := s.get(item)
	if text, ok := item.(string); ok && !s.caseSensitive {
		return strings.ToLower(text), err
	}
	return item, err
}

// each applies f to every item, and stops when the results hold more than one value may.
func each(items []value.Value, f func(value.Value) (value.Value, error)) (results []value.Value, err error) {
	results = make([]value.Value, len(items))
	size := 0
	for i, item := range items {
		if results[i], err = f(item); err != nil {
			return nil, err
		}
		switch result := results[i].(type) {
		case string:
			size += len(result)
		case *value.List:
			size += len(result.Values) * (value.MaxText / value.MaxItems)
		}
		if size > value.MaxText {
			return nil, value.ErrTooLong
		}
	}
	return results, nil
}

// shift takes the first positional argument off.
func shift(args *value.Args) (value.Value, bool) {
	if len(args.Positional) == 0 {
		return nil, false
	}
	head := args.Positional[0]
	args.Positional = args.Positional[1:]
	return head, true
}

// itemsIfTrue lets None pass for an empty sequence, as map and select do.
func itemsIfTrue(v value.Value) ([]value.Value, error) {
	if !value.Truth(v) {
		return nil, nil
	}
	return value.Iterate(v)
}

func (l Library) mapItems(v value.Value, args value.Args) (value.Value, error) {
	items, err := itemsIfTrue(v)
	if err != nil {
		return nil, err
	}
	var by selector
	var apply func(value.Value) (value.Value, error)
	if name, ok := shift(&args); ok {
		apply = func(item value.Value) (value.Value, error) { return l.Filter(value.Str(name), item, args) }
	} else if err := args.Unpack("attribute default?", &by.attribute, &by.fallback); err != nil {
		return nil, err
	} else {
		apply = by.get
	}
	results, err := each(items, apply)
	return value.NewIterator(results), err
}

// pick is select, reject, selectattr and rejectattr.
func (l Library) pick(name string, v value.Value, args value.Args) (value.Value, error) {
	items, err := itemsIfTrue(v)
	if err != nil {
		return nil, err
	}
	var by selector
	if strings.HasSuffix(name, "attr") {
		if by.attribute, _ = shift(&args); by.attribute == nil {
			return nil, errors.New("the name of the attribute is missing")
		}
	}
	test, hasTest := shift(&args)
	var kept []value.Value
	for _, item := range items {
		tested, err := by.get(item)
		passes := value.Truth(tested)
		if hasTest && err == nil {
			passes, err = l.Test(value.Str(test), tested, args)
		}
		if err != nil {
			return nil, err
		}
		if passes == strings.HasPrefix(name, "select") {
			kept = append(kept, item)
		}
	}
	return value.NewIterator(kept), nil
}

func sort(items []value.Value, args value.Args) (value.Value, error) {
	var by selector
	var descending bool
	if err := args.Unpack("reverse? case_sensitive? attribute?", &descending, &by.caseSensitive, &by.attribute); err != nil {
		return nil, err
	}
	attributes := []value.Value{by.attribute}
	if names, ok := by.attribute.(string); ok {
		attributes = value.Strings(strings.Split(names, ",")).Values
	}
	sorted, err := value.Sorted(items, func(item value.Value) (value.Value, error) {
		keys, err := each(attributes, func(attribute value.Value) (value.Value, error) {
			by.attribute = attribute
			return by.key(item)
		})
		return value.Tuple(keys), err
	}, descending)
	return value.NewList(sorted...), err
}

func dictSort(v value.Value, args value.Args) (value.Value, error) {
	var by selector
	var descending bool
	part := "key"
	if err := args.Unpack("case_sensitive? by? reverse?", &by.caseSensitive, &part, &descending); err != nil {
		return nil, err
	}
	switch part {
	case "key":
		by.attribute = 0
	case "value":
		by.attribute = 1
	default:
		return nil, errors.New("sorts by 'key' or by 'value'")
	}
	dict, ok := value.AsDict(v)
	if !ok {
		return nil, fmt.Errorf("needs a dict, not %s", value.TypeName(v))
	}
	sorted, err := value.Sorted(dict.Pairs(), by.key, descending)
	return value.NewList(sorted...), err
}

// keysOf gives the key of each item, for the filters whose arguments are (case_sensitive, attribute).
func keysOf(items []value.Value, args value.Args) ([]value.Value, error) {
	var by selector
	if err := args.Unpack("case_sensitive? attribute?", &by.caseSensitive, &by.attribute); err != nil {
		return nil, err
	}
	return each(items, by.key)
}

func unique(items []value.Value, args value.Args) (value.Value, error) {
	keys, err := keysOf(items, args)
	var seen value.Set
	var kept []value.Value
	for i := 0; i < len(keys) && err == nil; i++ {
		if !seen.Has(keys[i]) {
			kept, err = append(kept, items[i]), seen.Add(keys[i])
		}
	}
	return value.NewIterator(kept), err
}

// extreme finds the first item that no other beats by op.
func extreme(op string) itemsFilter {
	return func(items []value.Value, args value.Args) (value.Value, error) {
		keys, err := keysOf(items, args)
		if len(keys) == 0 {
			return noItem, err
		}
		best := 0
		for i := 1; i < len(keys); i++ {
			beats, err := value.Relate(op, keys[i], keys[best])
			if err != nil {
				return nil, err
			}
			if beats {
				best = i
			}
		}
		return items[best], nil
	}
}

func groupBy(items []value.Value, args value.Args) (value.Value, error) {
	var by selector
	if err := args.Unpack("attribute default? case_sensitive?", &by.attribute, &by.fallback, &by.caseSensitive); err != nil {
		return nil, err
	}
	sorted, err := value.Sorted(items, by.key, false)
	if err != nil {
		return nil, err
	}
	keys, err := each(sorted, by.key)
	if err != nil {
		return nil, err
	}
	var groups, members *value.List = value.NewList(), nil
	for i, item := range sorted {
		if i == 0 || !value.Equal(keys[i], keys[i-1]) {
			grouper, err := by.get(item)
			if err != nil {
				return nil, err
			}
			members = value.NewList()
			groups.Values = append(groups.Values, &value.NamedTuple{Names: groupFields, Tuple: value.Tuple{grouper, members}})
		}
		members.Values = append(members.Values, item)
	}
	return groups, nil
}

var groupFields = []string{"grouper", "list"}
