package value

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

var errZeroDivision = errors.New("division by zero")

// Binary applies one of Python's +, -, *, /, //, % and **.
func Binary(op string, a, b Value) (Value, error) {
	if x, ok := AsInt(a); ok {
		if y, ok := AsInt(b); ok && op != "/" && (op != "**" || y >= 0) {
			return integerOp(op, x, y)
		}
	}
	if x, ok := AsFloat(a); ok {
		if y, ok := AsFloat(b); ok {
			return floatOp(op, x, y)
		}
	}
	result, err := collectionOp(op, a, b)
	if operand, ok := a.(Operand); ok {
		result, err = operand.Binary(op, b, false)
	}
	if operand, ok := b.(Operand); ok && errors.Is(err, errors.ErrUnsupported) {
		result, err = operand.Binary(op, a, true)
	}
	if errors.Is(err, errors.ErrUnsupported) {
		err = cmp.Or(Defined(a, b), fmt.Errorf("cannot apply %s to %s and %s", op, TypeName(a), TypeName(b)))
	}
	return result, err
}

// Unary applies Python's - or +.
func Unary(op string, v Value) (Value, error) {
	_, isNumber := AsFloat(v)
	if _, isOperand := v.(Operand); !isNumber && !isOperand {
		return nil, cmp.Or(Defined(v), fmt.Errorf("cannot apply %s to %s", op, TypeName(v)))
	}
	if op == "-" {
		return Binary("*", v, -1)
	}
	return Binary("*", v, 1)
}

func integerOp(op string, x, y int) (Value, error) {
	switch op {
	case "+":
		return checked(x+y, (x+y > x) == (y > 0))
	case "-":
		return checked(x-y, (x-y < x) == (y > 0))
	case "*":
		return checked(x*y, productFits(x, y))
	case "**":
		return power(x, y)
	}
	if y == 0 {
		return nil, errZeroDivision
	}
	quotient, remainder := x/y, x%y
	if remainder != 0 && (remainder < 0) != (y < 0) {
		quotient, remainder = quotient-1, remainder+y
	}
	if op == "%" {
		return remainder, nil
	}
	return checked(quotient, x != math.MinInt || y != -1)
}

func checked(n int, fits bool) (Value, error) {
	if !fits {
		return nil, ErrOverflow
	}
	return n, nil
}

func productFits(x, y int) bool {
	return y == 0 || x*y/y == x && (x != math.MinInt || y != -1)
}

func power(base, exponent int) (Value, error) {
	result := 1
	for ; exponent > 0; exponent >>= 1 {
		if exponent&1 == 1 {
			if !productFits(result, base) {
				return nil, ErrOverflow
			}
			result *= base
		}
		if exponent > 1 && !productFits(base, base) {
			return nil, ErrOverflow
		}
		base *= base
	}
	return result, nil
}

func floatOp(op string, x, y float64) (Value, error) {
	switch op {
	case "+":
		return x + y, nil
	case "-":
		return x - y, nil
	case "*":
		return x * y, nil
	case "**":
		if result := math.Pow(x, y); !math.IsInf(result, 0) && !math.IsNaN(result) {
			return result, nil
		}
		return nil, errors.New("the power is not a finite real number")
	}
	if y == 0 {
		return nil, errZeroDivision
	}
	if op == "/" {
		return x / y, nil
	}
	remainder := math.Mod(x, y)
	if remainder != 0 && (remainder < 0) != (y < 0) {
		remainder += y
	}
	if op == "%" {
		return math.Copysign(remainder, y), nil
	}
	return math.Copysign(math.Round((x-remainder)/y), x/y), nil
}

// Truncate is Python's int(f).
func Truncate(f float64) (int, error) {
	if f >= math.MinInt && f < math.MaxInt {
		return int(f), nil
	}
	return 0, ErrOverflow
}

func collectionOp(op string, a, b Value) (Value, error) {
	switch op {
	case "+":
		return concatenate(a, b)
	case "*":
		if times, ok := AsInt(a); ok {
			return repeat(b, max(times, 0))
		}
		if times, ok := AsInt(b); ok {
			return repeat(a, max(times, 0))
		}
	case "-":
		x, _ := a.(*Set)
		if y, ok := b.(*Set); ok && x != nil {
			return x.filter(y, false), nil
		}
	case "%":
		if format, ok := a.(string); ok {
			return Interpolate(format, b)
		}
	}
	return nil, errors.ErrUnsupported
}

func concatenate(a, b Value) (Value, error) {
	if x, ok := a.(string); ok {
		if y, ok := b.(string); ok {
			if len(x)+len(y) > MaxText {
				return nil, ErrTooLong
			}
			return x + y, nil
		}
	}
	if x, y, ok := sameKindOfSequence(a, b); ok {
		if len(x)+len(y) > MaxItems {
			return nil, ErrTooMany
		}
		return like(a, slices.Concat(x, y)), nil
	}
	return nil, errors.ErrUnsupported
}

// like makes a tuple of the items if model is one, and otherwise a list.
func like(model Value, items []Value) Value {
	if _, ok := unnamed(model).(Tuple); ok {
		return Tuple(items)
	}
	return NewList(items...)
}

func repeat(v Value, times int) (Value, error) {
	switch sequence := v.(type) {
	case string:
		return Repeat(sequence, times)
	case *List, Tuple:
		items := sequence.(Iterable).Items()
		if len(items) > 0 && times > MaxItems/len(items) {
			return nil, ErrTooMany
		}
		return like(v, slices.Repeat(items, times)), nil
	}
	return nil, errors.ErrUnsupported
}

// Repeat is Python's s * times.
func Repeat(s string, times int) (string, error) {
	if s != "" && times > MaxText/len(s) {
		return "", ErrTooLong
	}
	return strings.Repeat(s, max(times, 0)), nil
}
