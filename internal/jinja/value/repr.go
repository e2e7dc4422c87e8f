package value

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Str is Python's str(v), the text that {{ v }} prints.
func Str(v Value) string {
	switch v := v.(type) {
	case string:
		return v
	case int:
		return strconv.Itoa(v)
	case Undefined:
		return ""
	case fmt.Stringer:
		return v.String()
	}
	return Repr(v)
}

// Repr is Python's repr(v). A collection within itself, or deeper than MaxDepth, is shown as "...".
// Printing stops soon after MaxText, at a length that the renderer refuses.
func Repr(v Value) string {
	var p printer
	p.print(v)
	return p.String()
}

type printer struct {
	strings.Builder
	open []Value // the collections being printed
}

func (p *printer) print(v Value) {
	v = unnamed(v)
	switch c := v.(type) {
	case *List:
		p.collection(v, "[", c.Values, nil, "]")
	case *Dict:
		p.collection(v, "{", c.keys, c.values, "}")
	case Tuple:
		if len(c) == 1 {
			p.collection(v, "(", c, nil, ",)")
		} else {
			p.collection(v, "(", c, nil, ")")
		}
	case *Set:
		if len(c.Items()) == 0 {
			p.WriteString("set()")
		} else {
			p.collection(v, "{", c.Items(), nil, "}")
		}
	case *View:
		if c.Text != "" {
			p.WriteString(c.Text)
		} else {
			p.collection(v, c.Type+"([", c.Values, nil, "])")
		}
	default:
		p.WriteString(scalarRepr(v))
	}
}

func (p *printer) collection(v Value, opening string, items, values []Value, closing string) {
	p.WriteString(opening)
	if _, immutable := v.(Tuple); len(p.open) > MaxDepth || !immutable && slices.Contains(p.open, v) {
		p.WriteString("..." + closing)
		return
	}
	p.open = append(p.open, v)
	for i := 0; i < len(items) && p.Len() <= MaxText; i++ {
		if i > 0 {
			p.WriteString(", ")
		}
		p.print(items[i])
		if values != nil {
			p.WriteString(": ")
			p.print(values[i])
		}
	}
	p.open = p.open[:len(p.open)-1]
	p.WriteString(closing)
}

func scalarRepr(v Value) string {
	switch v := v.(type) {
	case nil:
		return "None"
	case bool:
		if v {
			return "True"
		}
		return "False"
	case int:
		return strconv.Itoa(v)
	case float64:
		return floatRepr(v)
	case string:
		return quote(v)
	case Undefined:
		return "Undefined"
	case interface{ Repr() string }:
		return v.Repr()
	case fmt.Stringer:
		return v.String()
	}
	return "<" + TypeName(v) + ">"
}

func floatRepr(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return strings.ToLower(strings.TrimPrefix(fmt.Sprint(f), "+"))
	case size >= 1e16 || size != 0 && size < 1e-4:
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', 1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

func quote(s string) string {
	mark := '\''
	if strings.Contains(s, "'") && !strings.Contains(s, `"`) {
		mark = '"'
	}
	var out strings.Builder
	out.WriteRune(mark)
	for _, r := range s {
		switch {
		case r == mark || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\r':
			out.WriteString(`\r`)
		case r == '\t':
			out.WriteString(`\t`)
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r <= 0xff:
			fmt.Fprintf(&out, `\x%02x`, r)
		case r <= 0xffff:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			fmt.Fprintf(&out, `\U%08x`, r)
		}
	}
	out.WriteRune(mark)
	return out.String()
}
