package value

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

var directivePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^%(\([^)]*\))?([-+ #0]*)(\*|\d{0,9})(\.\*|\.\d{0,9})?[hlL]?(.?)`)
})

// Interpolate is Python's format % operand.
func Interpolate(format string, operand Value) (string, error) {
	in := interpolation{operand: operand, rest: Tuple{operand}}
	if tuple, ok := operand.(Tuple); ok {
		in.rest = tuple
	}
	var out strings.Builder
	for out.Len() <= MaxText {
		start := strings.IndexByte(format, '%')
		if start < 0 {
			return out.String() + format, in.finish()
		}
		m := directivePattern().FindStringSubmatch(format[start:])
		text, err := in.directive(m)
		if err != nil {
			return "", err
		}
		out.WriteString(format[:start])
		out.WriteString(text)
		format = format[start+len(m[0]):]
	}
	return "", ErrTooLong
}

type interpolation struct {
	operand Value
	rest    Tuple
}

func (in *interpolation) finish() error {
	switch in.operand.(type) {
	case Mapping, *List, Undefined: // Python takes these for mappings, whose items need not be used
	default:
		if len(in.rest) > 0 {
			return errors.New("there are more values than the format uses")
		}
	}
	return nil
}

// take stores the next value in a target of Unpack.
func (in *interpolation) take(target any) error {
	if len(in.rest) == 0 {
		return errors.New("there are not enough values for the format")
	}
	next := in.rest[0]
	in.rest = in.rest[1:]
	return Positional(next).Unpack("*", target)
}

func (in *interpolation) directive(m []string) (string, error) {
	key, flags, width, precision, verb := m[1], m[2], m[3], m[4], firstRune(m[5])
	if m[0] == "%%" {
		return "%", nil
	}
	if verb == 0 || !strings.ContainsRune("srdiuoxXeEfFgGc", verb) {
		return "", fmt.Errorf("malformed format '%s'; write %%%% for a percent sign", m[0])
	}
	if key != "" {
		dict, ok := in.operand.(Mapping)
		if !ok {
			return "", errors.New("a format with names needs a dict")
		}
		v, found := dict.Get(key[1 : len(key)-1])
		if !found {
			return "", errAbsent(key[1:len(key)-1], dict)
		}
		in.rest = Tuple{v}
	}
	spec := formatSpec{fill: " ", width: digitsOr(width, 0), precision: -1, verb: verb}
	var err error
	if width == "*" {
		err = in.take(&spec.width)
	}
	if precision == ".*" {
		err = errors.Join(err, in.take(&spec.precision))
	} else if precision != "" {
		spec.precision = digitsOr(precision[1:], 0)
	}
	var v Value
	if err := errors.Join(err, in.take(&v)); err != nil {
		return "", err
	}
	return spec.withFlags(flags).percent(v)
}

func (s formatSpec) withFlags(flags string) formatSpec {
	s.alternate = strings.Contains(flags, "#")
	if strings.Contains(flags, "+") {
		s.sign = "+"
	} else if strings.Contains(flags, " ") {
		s.sign = " "
	}
	if strings.Contains(flags, "-") || s.width < 0 {
		s.align, s.width = '<', max(s.width, -s.width)
	} else if strings.Contains(flags, "0") && !strings.ContainsRune("src", s.verb) {
		s.align, s.fill = '=', "0"
	}
	return s
}

func (s formatSpec) percent(v Value) (_ string, err error) {
	switch s.verb {
	case 's':
		return s.text(Str(v))
	case 'r':
		return s.text(Repr(v))
	case 'c':
		if character, ok := v.(string); ok {
			return s.pad("", character)
		}
	case 'd', 'i', 'u':
		s.verb = 'd'
		if f, ok := v.(float64); ok {
			if v, err = Truncate(f); err != nil {
				return "", err
			}
		}
	}
	return s.number(v)
}
