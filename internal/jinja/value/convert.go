package value

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
)

// From converts plain Go data: numbers of any size, slices, and maps, whose keys are sorted. Collections are
// copied, so a template cannot change the original. Values and host values are returned as they are.
func From(data any) Value {
	switch data := data.(type) {
	case nil, bool, int, float64, string, Object, Callable, Iterable, Indexer:
		return data
	case func(Args) (Value, error):
		return Func(data)
	case []byte:
		return string(data)
	case json.Number:
		if whole, err := data.Int64(); err == nil {
			return int(whole)
		}
		if fraction, err := data.Float64(); err == nil && strings.ContainsAny(data.String(), ".eE") {
			return fraction
		}
	}
	switch v := reflect.ValueOf(data); {
	case v.CanInt():
		return int(v.Int())
	case v.CanUint() && v.Uint() <= math.MaxInt:
		return int(v.Uint())
	case v.CanUint():
		return float64(v.Uint())
	case v.CanFloat():
		return v.Float()
	case v.Kind() == reflect.Bool:
		return v.Bool()
	case v.Kind() == reflect.String:
		return v.String()
	case v.Kind() == reflect.Slice:
		items := make([]Value, v.Len())
		for i := range items {
			items[i] = From(v.Index(i).Interface())
		}
		return NewList(items...)
	case v.Kind() == reflect.Map:
		return fromMap(v)
	}
	return data
}

func fromMap(m reflect.Value) *Dict {
	keys := m.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int {
		return strings.Compare(Str(From(a.Interface())), Str(From(b.Interface())))
	})
	dict := &Dict{}
	for _, key := range keys {
		dict.put(From(key.Interface()), From(m.MapIndex(key).Interface()))
	}
	return dict
}

// ToGo converts to plain Go data: a dict becomes a map[string]any, any other collection a []any, and Undefined nil.
// Scalars and host values are returned as they are.
func ToGo(v Value) (any, error) {
	budget := MaxItems
	return toGo(v, 0, &budget)
}

func toGo(v Value, depth int, budget *int) (_ any, err error) {
	if *budget--; *budget < 0 {
		return nil, ErrTooMany
	}
	if depth > MaxDepth {
		return nil, ErrTooDeep
	}
	switch v := v.(type) {
	case Undefined:
		return nil, nil
	case *Dict:
		plain := make(map[string]any, v.Len())
		for key, item := range v.All() {
			if plain[Str(key)], err = toGo(item, depth+1, budget); err != nil {
				return nil, err
			}
		}
		return plain, nil
	case *List, Tuple, *NamedTuple, *Set, *View, *Iterator:
		plain := append([]any{}, v.(Iterable).Items()...)
		for i, item := range plain {
			if plain[i], err = toGo(item, depth+1, budget); err != nil {
				return nil, err
			}
		}
		return plain, nil
	}
	return v, nil
}
