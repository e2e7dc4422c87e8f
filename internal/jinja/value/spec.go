package value

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// formatSpec says how to print one value. It serves both str.format and the % operator.
type formatSpec struct {
	fill             string
	align            rune // <, >, ^, or = for padding after the sign
	sign             string
	alternate        bool
	width, precision int // precision is -1 when not given
	grouping         string
	verb             rune
}

// maxPrecision is past the last digit that any float has.
const maxPrecision = 1100

var specPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(?:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\d{0,9})([,_])?(?:\.(\d{1,9}))?([a-zA-Z%])?$`)
})

// formatValue is Python's format(v, text).
func formatValue(v Value, text string) (string, error) {
	if text == "" {
		return Str(v), nil
	}
	if custom, ok := v.(interface{ Format(spec string) string }); ok {
		return custom.Format(text), nil
	}
	m := specPattern().FindStringSubmatch(text)
	if m == nil {
		return "", fmt.Errorf("malformed format '%s'", text)
	}
	spec := formatSpec{
		fill: cmp.Or(m[1], m[5], " "), align: firstRune(m[2]), sign: strings.Trim(m[3], "-"), alternate: m[4] != "",
		width: digitsOr(m[6], 0), grouping: m[7], precision: digitsOr(m[8], -1), verb: firstRune(m[9]),
	}
	if _, isInt := AsInt(v); isInt && bases[spec.verb] != 0 && spec.precision >= 0 {
		return "", errors.New("the format of an integer has no precision")
	}
	onlyForNumbers := m[3]+m[4]+m[7] != "" || spec.align == '='
	if s, ok := v.(string); ok && !onlyForNumbers && (spec.verb == 0 || spec.verb == 's') {
		spec.align = cmp.Or(spec.align, '<')
		return spec.text(s)
	}
	if m[5] != "" {
		spec.align = cmp.Or(spec.align, '=')
	}
	return spec.number(v)
}

func firstRune(s string) rune {
	for _, r := range s {
		return r
	}
	return 0
}

func digitsOr(digits string, fallback int) int {
	if n, err := strconv.Atoi(digits); err == nil {
		return n
	}
	return fallback
}

func (s formatSpec) text(text string) (string, error) {
	if s.precision >= 0 && s.precision < utf8.RuneCountInString(text) {
		text = string([]rune(text)[:s.precision])
	}
	return s.pad("", text)
}

func (s formatSpec) pad(sign, body string) (string, error) {
	missing := max(s.width, 0) - len(sign) - utf8.RuneCountInString(body)
	padding, err := Repeat(s.fill, missing)
	switch s.align {
	case '<':
		return sign + body + padding, err
	case '=':
		return sign + padding + body, err
	case '^':
		half := min(len(padding), max(missing, 0)/2*len(s.fill))
		return padding[:half] + sign + body + padding[half:], err
	}
	return padding + sign + body, err
}

var bases = map[rune]int{0: 10, 'd': 10, 'n': 10, 'b': 2, 'o': 8, 'x': 16, 'X': 16}

func (s formatSpec) number(v Value) (string, error) {
	n, isInt := AsInt(v)
	f, isNumber := AsFloat(v)
	var prefix, digits string
	switch base := bases[s.verb]; {
	case s.precision > maxPrecision:
		return "", fmt.Errorf("the precision is above the limit of %d", maxPrecision)
	case s.grouping != "" && base != 0 && base != 10:
		return "", errors.New("only decimal digits can be grouped")
	case isInt && s.verb == 'c':
		return s.pad("", string(rune(n)))
	case isInt && base != 0:
		digits = strings.TrimPrefix(strconv.FormatInt(int64(n), base), "-")
		digits = strings.Repeat("0", max(0, s.precision-len(digits))) + digits
		if s.alternate && base != 10 {
			prefix = "0" + string(s.verb)
		}
	case isNumber && strings.ContainsRune("\x00eEfFgGn%", s.verb):
		digits = s.floatDigits(math.Abs(f))
		if rest := strings.TrimLeft(digits, "0123456789"); s.alternate && rest != digits && !strings.HasPrefix(rest, ".") {
			digits = strings.TrimSuffix(digits, rest) + "." + rest
		}
	default:
		return "", cmp.Or(Defined(v), fmt.Errorf("this format does not suit %s", TypeName(v)))
	}
	if unicode.IsUpper(s.verb) {
		digits = strings.ToUpper(digits)
	}
	if math.Signbit(f) {
		s.sign = "-"
	}
	return s.pad(s.sign+prefix, s.group(digits, s.width-len(s.sign+prefix)))
}

func (s formatSpec) floatDigits(f float64) string {
	precision := s.precision
	if precision < 0 {
		precision = 6
	}
	switch verb := unicode.ToLower(s.verb); {
	case math.IsNaN(f) || math.IsInf(f, 0) || verb == 0 && s.precision < 0:
		return floatRepr(f)
	case verb == '%':
		return strconv.FormatFloat(f*100, 'f', precision, 64) + "%"
	case verb == 'e' || verb == 'f':
		return strconv.FormatFloat(f, byte(verb), precision, 64)
	}
	// The general format: so many significant digits, with an exponent only for the very large and small.
	precision = max(precision, 1)
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', precision-1, 64), "e")
	power, suffix := digitsOr(exponent, 0), "e"+exponent
	if power >= -4 && (power < precision-1 || power < precision && s.verb != 0) {
		mantissa, suffix = strconv.FormatFloat(f, 'f', precision-1-power, 64), ""
	}
	if strings.Contains(mantissa, ".") && !s.alternate {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	if s.verb == 0 && suffix == "" && !strings.Contains(mantissa, ".") {
		suffix = ".0"
	}
	return mantissa + suffix
}

// group separates the thousands. Zeros that pad the number to a width are separated too.
func (s formatSpec) group(digits string, width int) string {
	if s.grouping == "" {
		return digits
	}
	rest := strings.TrimLeft(digits, "0123456789")
	whole := digits[:len(digits)-len(rest)]
	if room := min(width-len(rest), maxPrecision); s.fill == "0" && s.align == '=' {
		whole = strings.Repeat("0", max(0, room-(room-1)/4-len(whole))) + whole
	}
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + s.grouping + whole[i:]
	}
	return whole + rest
}
