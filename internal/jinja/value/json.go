package value

import (
	"fmt"
	"strings"
	"unicode/utf16"
)

// JSON prints values as Python's json.dumps does.
type JSON struct {
	SortKeys bool
	Indent   *string // nil for one line
}

// Encode gives the JSON text of v.
func (j JSON) Encode(v Value) (string, error) {
	var out strings.Builder
	err := j.write(&out, v, 0)
	return out.String(), err
}

var jsonWords = map[string]string{
	"None": "null", "True": "true", "False": "false", "nan": "NaN", "inf": "Infinity", "-inf": "-Infinity",
}

func jsonScalar(v Value) (string, error) {
	switch v.(type) {
	case nil, bool, int, float64:
		text := Repr(v)
		if word, ok := jsonWords[text]; ok {
			return word, nil
		}
		return text, nil
	}
	return "", fmt.Errorf("%s cannot be written as JSON", TypeName(v))
}

func (j JSON) write(out *strings.Builder, v Value, depth int) (err error) {
	switch v := v.(type) {
	case string:
		writeJSONString(out, v)
		return nil
	case *List, Tuple, *NamedTuple:
		return j.collection(out, "[]", v.(Iterable).Items(), depth, func(item Value) error {
			return j.write(out, item, depth+1)
		})
	case *Dict:
		return j.object(out, v, depth)
	}
	text, err := jsonScalar(v)
	out.WriteString(text)
	return err
}

func (j JSON) object(out *strings.Builder, dict *Dict, depth int) (err error) {
	keys := dict.keys
	if j.SortKeys {
		if keys, err = Sorted(keys, func(key Value) (Value, error) { return key, nil }, false); err != nil {
			return err
		}
	}
	return j.collection(out, "{}", keys, depth, func(key Value) (err error) {
		name, ok := key.(string)
		if !ok {
			if name, err = jsonScalar(key); err != nil {
				return err
			}
		}
		writeJSONString(out, name)
		out.WriteString(": ")
		item, _ := dict.Get(key)
		return j.write(out, item, depth+1)
	})
}

func (j JSON) collection(out *strings.Builder, brackets string, items []Value, depth int, write func(Value) error) error {
	if depth > MaxDepth {
		return ErrTooDeep
	}
	out.WriteByte(brackets[0])
	for i, item := range items {
		if out.Len() > MaxText {
			return ErrTooLong
		}
		if i > 0 {
			out.WriteByte(',')
		}
		if j.Indent != nil {
			j.newline(out, depth+1)
		} else if i > 0 {
			out.WriteByte(' ')
		}
		if err := write(item); err != nil {
			return err
		}
	}
	if j.Indent != nil && len(items) > 0 {
		j.newline(out, depth)
	}
	out.WriteByte(brackets[1])
	return nil
}

func (j JSON) newline(out *strings.Builder, depth int) {
	out.WriteByte('\n')
	for i := 0; i < depth && out.Len() <= MaxText; i++ {
		out.WriteString(*j.Indent)
	}
}

// writeJSONString escapes all but printable ASCII, which encoding/json cannot be asked to do.
func writeJSONString(out *strings.Builder, s string) {
	out.WriteByte('"')
	for _, r := range s {
		if i := strings.IndexRune("\"\\\n\r\t\b\f", r); i >= 0 {
			out.Write([]byte{'\\', `"\nrtbf`[i]})
		} else if ' ' <= r && r <= '~' {
			out.WriteRune(r)
		} else {
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(out, `\u%04x`, unit)
			}
		}
	}
	out.WriteByte('"')
}
