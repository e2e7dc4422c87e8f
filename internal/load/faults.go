package load

import (
	"errors"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/jinja"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/parse"
)

// join makes one error of faults that may be joined already, so that one which many models share shows once.
func join(errs ...error) error {
	var flat []error
	var seen map[string]bool
	for _, err := range flatten(nil, errs) {
		if seen == nil {
			seen = map[string]bool{}
		}
		if text := err.Error(); !seen[text] {
			seen[text], flat = true, append(flat, err)
		}
	}
	return diag.Join(flat...)
}

// Faults takes the error of a load or a link apart.
func Faults(err error) []error { return flatten(nil, []error{err}) }

func flatten(flat, errs []error) []error {
	for _, err := range errs {
		switch err := err.(type) {
		case nil:
		case *jinja.Error:
			flat = append(flat, err)
		case interface{ Unwrap() []error }:
			flat = flatten(flat, err.Unwrap())
		default:
			flat = append(flat, err)
		}
	}
	return flat
}

func errorAt(file diag.File, n *ast.Node, format string, args ...any) *diag.Error {
	start, end := n.Range()
	return file.Errorf(start, end, format, args...)
}

// syntaxError places the parser's error in a file.
func syntaxError(file diag.File, err error) error {
	if fault, ok := errors.AsType[*parse.Error](err); ok {
		return file.Errorf(fault.Start, fault.End, "%s", fault.Message)
	}
	return err
}

// moved reports faults at another place: that of the text which theirs was made from.
func moved(err error, place func(message string) *diag.Error) error {
	faults := Faults(err)
	for i, fault := range faults {
		if located, ok := errors.AsType[*diag.Error](fault); ok {
			there := place(located.Message)
			there.Hint = located.Hint
			faults[i] = there
		} else {
			faults[i] = place(fault.Error())
		}
	}
	return errors.Join(faults...)
}
