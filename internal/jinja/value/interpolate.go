package value

import "errors"

// Interpolate is Python's format % operand.
func Interpolate(string, Value) (string, error) { return "", errors.ErrUnsupported }
