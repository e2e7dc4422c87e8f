package value

import (
	"fmt"
	"strings"
)

// Args are the arguments of a call.
type Args struct {
	Positional []Value
	Keywords   []Keyword
}

// Keyword is an argument given by name.
type Keyword struct {
	Name  string
	Value Value
}

// Positional makes arguments without names.
func Positional(values ...Value) Args { return Args{Positional: values} }

// Keyword returns the argument given under name.
func (a Args) Keyword(name string) (Value, bool) {
	for _, keyword := range a.Keywords {
		if keyword.Name == name {
			return keyword.Value, true
		}
	}
	return nil, false
}

// Unpack binds the arguments to parameters as Python does. The signature names the parameters, one per target,
// and marks the optional ones with a question mark:
//
//	count := -1
//	err := args.Unpack("old new count?", &old, &replacement, &count)
//
// A target is a *Value, *string, *int, *float64, *bool (for the argument's truth) or *[]Value (for any iterable).
// It keeps its content when an optional argument is absent, or is None and the target is not a *Value or a *bool.
func (a Args) Unpack(signature string, targets ...any) error {
	if len(a.Positional) > len(targets) {
		return fmt.Errorf("takes at most %d argument(s), got %d", len(targets), len(a.Positional))
	}
	for _, keyword := range a.Keywords {
		if !declares(signature, keyword.Name) {
			return fmt.Errorf("takes no argument named '%s'", keyword.Name)
		}
	}
	for i, target := range targets {
		var name string
		name, signature, _ = strings.Cut(signature, " ")
		name, optional := strings.CutSuffix(name, "?")
		v, given := a.Keyword(name)
		if i < len(a.Positional) {
			if given {
				return fmt.Errorf("got two values for argument '%s'", name)
			}
			v, given = a.Positional[i], true
		}
		if !given && !optional {
			return fmt.Errorf("argument '%s' is missing", name)
		}
		if !given {
			continue
		}
		if wanted := store(target, v); wanted != "" && (v != nil || !optional) {
			if err := Defined(v); err != nil {
				return err
			}
			return fmt.Errorf("argument '%s' must be %s, not %s", name, wanted, TypeName(v))
		}
	}
	return nil
}

func declares(signature, name string) bool {
	for declared := range strings.FieldsSeq(signature) {
		if strings.TrimSuffix(declared, "?") == name {
			return true
		}
	}
	return false
}

// store puts v in the target, or says what the target wants instead.
func store(target any, v Value) (wanted string) {
	switch target := target.(type) {
	case *Value:
		*target = v
	case *bool:
		*target = Truth(v)
	case *string:
		s, ok := v.(string)
		if !ok {
			return "a string"
		}
		*target = s
	case *int:
		n, ok := AsInt(v)
		if !ok {
			return "an integer"
		}
		*target = n
	case *float64:
		f, ok := AsFloat(v)
		if !ok {
			return "a number"
		}
		*target = f
	case *[]Value:
		items, err := Iterate(v)
		if err != nil {
			return "iterable"
		}
		*target = items
	default:
		return "of a type that Unpack knows"
	}
	return ""
}

// Call calls f, if it can be called.
func Call(f Value, args Args) (Value, error) {
	switch f := f.(type) {
	case Callable:
		return f.Call(args)
	case Undefined:
		return nil, f
	}
	return nil, fmt.Errorf("%s is not callable", TypeName(f))
}
