package value

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

var errUnmatchedBrace = errors.New("the format has an unmatched brace; write {{ or }} for a brace")

// format is Python's str.format.
func format(text string, args Args) (string, error) {
	return (&formatter{args: args}).expand(text, 2)
}

type formatter struct {
	args Args
	next int // the argument that an empty field stands for
}

// expand replaces the fields of a text. Fields may nest, as in {:{width}}, to so many levels.
func (f *formatter) expand(text string, levels int) (string, error) {
	var out strings.Builder
	for out.Len() <= MaxText {
		start := strings.IndexAny(text, "{}")
		if start < 0 {
			return out.String() + text, nil
		}
		out.WriteString(text[:start])
		if text = text[start:]; len(text) > 1 && text[1] == text[0] {
			out.WriteByte(text[0])
			text = text[2:]
			continue
		}
		end := closingBrace(text)
		if end < 0 || levels == 0 {
			return "", errUnmatchedBrace
		}
		field, err := f.field(text[1:end], levels)
		if err != nil {
			return "", err
		}
		out.WriteString(field)
		text = text[end+1:]
	}
	return "", ErrTooLong
}

func closingBrace(text string) int {
	open := 0
	for i := 0; i < len(text) && open >= 0; i++ {
		switch text[i] {
		case '{':
			open++
		case '}':
			if open--; open == 0 {
				return i
			}
		}
	}
	return -1
}

func (f *formatter) field(field string, levels int) (string, error) {
	path, spec, _ := strings.Cut(field, ":")
	path, conversion, _ := strings.Cut(path, "!")
	v, err := f.resolve(path)
	if err != nil {
		return "", err
	}
	switch conversion {
	case "":
	case "s":
		v = Str(v)
	case "r":
		v = Repr(v)
	default:
		return "", fmt.Errorf("unknown conversion '!%s'", conversion)
	}
	if spec, err = f.expand(spec, levels-1); err != nil {
		return "", err
	}
	return formatValue(v, spec)
}

// resolve follows a path such as 0.name[key].
func (f *formatter) resolve(path string) (v Value, err error) {
	steps := strings.Split(strings.ReplaceAll(path, "[", ".["), ".")
	name := steps[0]
	if name == "" {
		name = strconv.Itoa(f.next)
		f.next++
	}
	v, found := f.args.Keyword(name)
	if i := digitsOr(name, -1); i >= 0 {
		v, found = at(f.args.Positional, i)
	}
	if !found {
		return nil, fmt.Errorf("there is no argument for {%s}", name)
	}
	for _, step := range steps[1:] {
		if v, err = Item(v, PathKey(strings.Trim(step, "[]"))); err != nil {
			return nil, err
		}
	}
	return v, nil
}

// PathKey reads one step of a path such as "rows.0.name": digits are a position, and anything else a name.
func PathKey(step string) Value {
	if i := digitsOr(step, -1); i >= 0 {
		return i
	}
	return step
}
