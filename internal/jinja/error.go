package jinja

import (
	"errors"
	"fmt"
	"strings"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/jinja/syntax"
)

// Error is a fault met while rendering. errors.As finds in it the *diag.Error, and the error of a host function.
type Error struct {
	At    *diag.Error
	Calls []*diag.Error // the calls that led there, innermost first; each Message is the name called
	cause error
}

// shownCalls is how many calls are shown at each end of a long chain.
const shownCalls = 4

// Error gives the place and the cause, and then the calls that led there.
func (e *Error) Error() string {
	var out strings.Builder
	out.WriteString(e.At.Error())
	for i, call := range e.Calls {
		if i < shownCalls || i >= len(e.Calls)-shownCalls {
			line, column := call.Position()
			fmt.Fprintf(&out, "\n      in %s, called at %s:%d:%d", call.Message, call.File.Path, line, column)
		} else if i == shownCalls {
			fmt.Fprintf(&out, "\n      ... %d more", len(e.Calls)-2*shownCalls)
		}
	}
	return out.String()
}

// Unwrap gives the place and the cause.
func (e *Error) Unwrap() []error {
	if e.cause == nil {
		return []error{e.At}
	}
	return []error{e.At, e.cause}
}

// Inside one template or macro, a fault travels as a panic with an *Error, which Renderer.enter recovers.

func (f *frame) errorf(at syntax.Span, format string, args ...any) *diag.Error {
	return f.template.file.Errorf(at.Start, at.End, format, args...)
}

func (f *frame) fail(at syntax.Span, format string, args ...any) {
	panic(&Error{At: f.errorf(at, format, args...)})
}

// check raises err at a place. The name, if there is one, is that of the function or filter that failed.
func (f *frame) check(at syntax.Span, name string, err error) {
	if err == nil {
		return
	}
	fault, located := errors.AsType[*Error](err)
	if place, ok := errors.AsType[*diag.Error](err); ok && !located {
		fault, located = &Error{At: place, cause: err}, true
	}
	switch {
	case located:
		calls := append(fault.Calls[:len(fault.Calls):len(fault.Calls)], f.errorf(at, "%s", name))
		panic(&Error{At: fault.At, Calls: calls, cause: fault.cause})
	case name == "":
		panic(&Error{At: f.errorf(at, "%v", err), cause: err})
	}
	panic(&Error{At: f.errorf(at, "%s: %v", name, err), cause: err})
}
