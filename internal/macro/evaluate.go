package macro

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/weftsql/weft/internal/interval"
	"github.com/weftsql/weft/internal/jinja/value"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/print"
)

// constant expands an expression and computes it, with SQL's NULL and otherwise Python's values, as SQLMesh does.
func (x *Expander) constant(n *ast.Node, env *binding) value.Value {
	// A bare word that a variable holds counts as text. One that is written here is a mistake.
	ast.Walk(n, func(part *ast.Node) bool {
		if part.Kind == ast.Column && part.Kids[0].Kind == ast.Ident && env.parameter(part.Kids[0]) == nil {
			x.abort(x.errorf(part, "a macro cannot know the value of the column %s", part.Dotted()).
				WithHint("write @%s for a variable, or use CASE to decide row by row", part.Dotted()))
		}
		return !part.IsMacro()
	})
	expanded := x.argument(n, env)
	if expanded == nil {
		return nil
	}
	x.measure(n, expanded)
	return x.evaluate(x.settle(expanded))
}

func (x *Expander) evaluate(n *ast.Node) value.Value {
	result, err := x.compute(n)
	if errors.Is(err, errors.ErrUnsupported) {
		x.fail(n, "a macro cannot compute %s", print.SQL(n, x.Dialect))
	} else if err != nil {
		x.fail(n, "a macro cannot compute %s: %v", print.SQL(n, x.Dialect), err)
	}
	return result
}

func (x *Expander) evaluateAll(nodes []*ast.Node) []value.Value {
	values := make([]value.Value, len(nodes))
	for i, n := range nodes {
		values[i] = x.evaluate(n)
	}
	return values
}

func (x *Expander) compute(n *ast.Node) (value.Value, error) {
	switch n.Kind {
	case ast.Null:
		return nil, nil
	case ast.Bool:
		return n.Text == "TRUE", nil
	case ast.String, ast.Column, ast.Name:
		return n.Dotted(), nil
	case ast.Number:
		return parseNumber(n.Text)
	case ast.Paren:
		return x.evaluate(n.Kids[0]), nil
	case ast.Tuple, ast.Array:
		return value.Tuple(x.evaluateAll(n.Kids)), nil
	case ast.Unary:
		return unary(n.Text, x.evaluate(n.Kids[0]))
	case ast.Postfix:
		return x.test(n)
	case ast.Binary:
		return x.binary(n)
	case ast.Between:
		v := x.evaluateAll(n.Kids)
		low, err1 := relate(">=", v[0], v[1])
		high, err2 := relate("<=", v[0], v[2])
		return negated(n, logic(false, low, high)), cmp.Or(err1, err2)
	case ast.In:
		var found value.Value = false
		for _, item := range x.evaluateAll(n.Kids[1].Items()) {
			same, _ := relate("==", x.evaluate(n.Kids[0]), item) // equality never fails
			found = logic(true, found, same)
		}
		return negated(n, found), nil
	case ast.Case:
		return x.branch(n.Kids), nil
	case ast.Cast:
		return convert(x.evaluate(n.Kids[0]), n.Kids[1].Text)
	case ast.TypedLiteral:
		return convert(x.evaluate(n.Kids[1]), n.Kids[0].Text)
	case ast.Call:
		return function(strings.ToUpper(n.Text), x.evaluateAll(n.Kids))
	}
	return nil, errors.ErrUnsupported
}

func parseNumber(text string) (value.Value, error) {
	if whole, err := strconv.Atoi(text); err == nil {
		return whole, nil
	} else if errors.Is(err, strconv.ErrRange) {
		return nil, value.ErrOverflow
	}
	return strconv.ParseFloat(text, 64)
}

func unary(op string, operand value.Value) (value.Value, error) {
	switch {
	case operand == nil:
		return nil, nil
	case op == "NOT":
		return !value.Truth(operand), nil
	case op == "-" || op == "+":
		return value.Unary(op, operand)
	}
	return nil, errors.ErrUnsupported
}

// negated applies the NOT in an operator such as NOT IN.
func negated(n *ast.Node, result value.Value) value.Value {
	if result == nil || !n.HasWord("NOT") {
		return result
	}
	return !value.Truth(result)
}

func (x *Expander) test(n *ast.Node) (value.Value, error) {
	operand := n.Kids[0].Unparen()
	switch {
	case n.HasWord("NULL"): // this can be asked of any expression that a variable holds
		return negated(n, operand.Kind == ast.Null), nil
	case n.HasWord("TRUE"), n.HasWord("FALSE"):
		return negated(n, x.evaluate(operand) == value.Value(n.HasWord("TRUE"))), nil
	}
	return nil, errors.ErrUnsupported
}

// logic is OR when decisive is true, and AND when it is false.
func logic(decisive bool, a, b value.Value) value.Value {
	switch {
	case a != nil && value.Truth(a) == decisive, b != nil && value.Truth(b) == decisive:
		return decisive
	case a == nil || b == nil:
		return nil
	}
	return !decisive
}

func relate(op string, a, b value.Value) (value.Value, error) {
	if a == nil || b == nil {
		return nil, nil
	}
	return value.Relate(op, a, b)
}

func (x *Expander) binary(n *ast.Node) (value.Value, error) {
	a := x.evaluate(n.Kids[0])
	if decisive := n.Text == "OR"; decisive || n.Text == "AND" {
		if a != nil && value.Truth(a) == decisive {
			return decisive, nil
		}
		return logic(decisive, a, x.evaluate(n.Kids[1])), nil
	}
	if step := n.Kids[1]; step.Kind == ast.Interval && len(step.Kids) == 2 && (n.Text == "+" || n.Text == "-") {
		return shifted(a, n.Text+value.Str(x.evaluate(step.Kids[0])), step.Kids[1].Text)
	}
	b := x.evaluate(n.Kids[1])
	if n.HasWord("DISTINCT") {
		return negated(n, !value.Equal(a, b)), nil
	}
	if a == nil || b == nil {
		return nil, nil
	}
	switch n.Text {
	case "=", "==":
		return relate("==", a, b)
	case "<>", "!=":
		return relate("!=", a, b)
	case "<", "<=", ">", ">=":
		return relate(n.Text, a, b)
	case "+", "-", "*", "/", "//", "%":
		return value.Binary(n.Text, a, b)
	case "||":
		text := value.Str(a) + value.Str(b)
		x.spend(n, len(text))
		return text, nil
	case "LIKE", "NOT LIKE", "ILIKE", "NOT ILIKE":
		pattern := "(?s)^" + strings.NewReplacer("%", ".*", "_", ".").Replace(regexp.QuoteMeta(value.Str(b))) + "$"
		if n.HasWord("ILIKE") {
			pattern = "(?i)" + pattern
		}
		matches, err := regexp.MatchString(pattern, value.Str(a))
		return negated(n, matches), err
	}
	return nil, errors.ErrUnsupported
}

// shifted moves a date or time by a signed number of hours, days or weeks.
func shifted(v value.Value, count, unit string) (value.Value, error) {
	t, isInstant := v.(instant)
	hours := map[string]int{"HOUR": 1, "DAY": 24, "WEEK": 7 * 24}[strings.TrimSuffix(unit, "S")]
	n, err := strconv.ParseInt(count, 10, 14)
	if !isInstant || hours == 0 || err != nil {
		return nil, errors.ErrUnsupported
	}
	if t.at = interval.Of(t.at.Std().Add(time.Duration(int(n)*hours) * time.Hour)); hours == 1 && t.form == date {
		t.form = local
	}
	return t, nil
}

// branch computes a CASE from its children.
func (x *Expander) branch(parts []*ast.Node) value.Value {
	holds := value.Truth
	if parts[0].Kind != ast.When {
		subject := x.evaluate(parts[0])
		holds, parts = func(v value.Value) bool { return v != nil && value.Equal(v, subject) }, parts[1:]
	}
	for _, part := range parts {
		if part.Kind == ast.Else || holds(x.evaluate(part.Kids[0])) {
			return x.evaluate(part.Last())
		}
	}
	return nil
}

func convert(v value.Value, typ string) (value.Value, error) {
	text := value.Str(v)
	switch typ = strings.ToUpper(typ); {
	case v == nil:
		return nil, nil
	case typ == "DATE", strings.HasPrefix(typ, "TIMESTAMP"), strings.HasPrefix(typ, "DATETIME"):
		at, err := interval.ParseTime(text, 0)
		if typ == "DATE" {
			return instant{interval.Day.Floor(at), date}, err
		}
		return instant{at, local}, err
	case typ == "TEXT", typ == "STRING", strings.HasSuffix(typ, "CHAR"):
		return text, nil
	case strings.HasPrefix(typ, "BOOL"):
		return strconv.ParseBool(text)
	case typ == "DOUBLE", typ == "REAL", strings.HasPrefix(typ, "FLOAT"):
		return strconv.ParseFloat(text, 64)
	case strings.Contains(typ, "INT"):
		parsed, err := parseNumber(text)
		if f, ok := parsed.(float64); ok && err == nil {
			return value.Truncate(f)
		}
		return parsed, err
	}
	return nil, errors.ErrUnsupported
}

func function(name string, args []value.Value) (value.Value, error) {
	switch name {
	case "COALESCE", "IFNULL", "NVL":
		if i := slices.IndexFunc(args, func(v value.Value) bool { return v != nil }); i >= 0 {
			return args[i], nil
		}
		return nil, nil
	case "CONCAT":
		var text strings.Builder
		for _, arg := range args {
			if arg != nil {
				text.WriteString(value.Str(arg))
			}
		}
		return text.String(), nil
	}
	switch {
	case len(args) == 0:
		return nil, errors.ErrUnsupported
	case args[0] == nil:
		return nil, nil
	case len(args) == 1:
		return functionOfOne(name, args[0])
	case name == "REPLACE" && len(args) == 3 && args[1] != nil && args[2] != nil:
		return replace(value.Str(args[0]), value.Str(args[1]), value.Str(args[2]))
	}
	return part(name, []rune(value.Str(args[0])), args[1:])
}

func replace(text, old, with string) (value.Value, error) {
	if old == "" {
		return text, nil
	}
	if strings.Count(text, old)*len(with) > MaxSize {
		return nil, value.ErrOverflow
	}
	return strings.ReplaceAll(text, old, with), nil
}

// part computes LEFT, RIGHT and SUBSTRING, for the positions on which engines agree.
func part(name string, text []rune, args []value.Value) (value.Value, error) {
	counts := []int{0, len(text)}
	for i, arg := range args {
		n, ok := arg.(int)
		if !ok || n < 0 || i >= len(counts) {
			return nil, errors.ErrUnsupported
		}
		counts[i] = min(n, len(text)+1)
	}
	switch first := counts[0]; {
	case name == "LEFT" && len(args) == 1:
		return string(text[:min(first, len(text))]), nil
	case name == "RIGHT" && len(args) == 1:
		return string(text[max(len(text)-first, 0):]), nil
	case (name == "SUBSTRING" || name == "SUBSTR") && first > 0:
		return string(text[first-1 : min(first-1+counts[1], len(text))]), nil
	}
	return nil, errors.ErrUnsupported
}

func functionOfOne(name string, arg value.Value) (value.Value, error) {
	text := value.Str(arg)
	switch name {
	case "UPPER":
		return strings.ToUpper(text), nil
	case "LOWER":
		return strings.ToLower(text), nil
	case "TRIM":
		return strings.TrimSpace(text), nil
	case "LENGTH", "LEN", "ARRAY_LENGTH", "ARRAY_SIZE":
		if list, ok := arg.(value.Tuple); ok {
			return len(list), nil
		}
		return utf8.RuneCountInString(text), nil
	case "YEAR", "MONTH", "DAY", "HOUR":
		at, err := interval.ParseTime(text, 0)
		field, _ := instant{at, local}.Attr(strings.ToLower(name))
		return field, err
	case "ABS":
		return parseNumber(strings.TrimPrefix(text, "-"))
	case "FLOOR", "CEIL", "ROUND":
		f, ok := value.AsFloat(arg)
		if !ok {
			return nil, fmt.Errorf("%s is not a number", text)
		}
		return value.Truncate(map[string]func(float64) float64{"FLOOR": math.Floor, "CEIL": math.Ceil, "ROUND": math.Round}[name](f))
	}
	return nil, errors.ErrUnsupported
}
