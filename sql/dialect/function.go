package dialect

import (
	"strings"
	"sync"
)

// Class is what a function does to rows, and what its result depends on. A function may be of several classes.
type Class uint8

// The classes. A function that is not in the table has none.
const (
	Scalar      Class = 1 << iota // one value for each row
	Aggregate                     // one value for a group, unless it has OVER
	Window                        // needs OVER
	Generator                     // multiplies rows, or is a table function
	Volatile                      // differs from call to call, or with the session: random(), uuid()
	Clock                         // reads the current time
	Niladic                       // may be written without parentheses
	HigherOrder                   // takes a lambda; needed only where -> is also an operator
)

// Function is what is known of a function.
type Function struct {
	Class     Class
	DateParts uint8 // bit i is set when a bare word as argument i is a date part, not a column
	TypeArgs  uint8 // bit i is set when argument i is a type
}

// Known reports whether the function is in the table.
func (f Function) Known() bool { return f.Class != 0 }

// Is reports whether the function is of any of the classes.
func (f Function) Is(class Class) bool { return f.Class&class != 0 }

// Functions is a table of functions by their names in upper case, built when first used.
type Functions func() map[string]Function

// NewFunctions makes a table from lists of names, each separated by white space. What several lists say of one name
// adds up.
func NewFunctions(lists ...map[Function]string) Functions {
	return sync.OnceValue(func() map[string]Function {
		table := make(map[string]Function, 1024)
		for _, list := range lists {
			for f, names := range list {
				for name := range strings.FieldsSeq(strings.ToUpper(names)) {
					old := table[name]
					table[name] = Function{old.Class | f.Class, old.DateParts | f.DateParts, old.TypeArgs | f.TypeArgs}
				}
			}
		}
		return table
	})
}

// Function looks a function up by its name in any case.
func (d *Dialect) Function(name string) Function {
	var buffer [64]byte
	upper := appendUpper(buffer[:0], name)
	f := d.Functions()[string(upper)]
	for i := 0; !f.Known() && i < len(d.Combinators); i++ {
		if stem, ok := strings.CutSuffix(string(upper), d.Combinators[i]); ok && d.Function(stem).Is(Aggregate) {
			f.Class = Aggregate
		}
	}
	return f
}

func appendUpper(out []byte, word string) []byte {
	for i := range len(word) {
		c := word[i]
		if 'a' <= c && c <= 'z' {
			c -= 'a' - 'A'
		}
		out = append(out, c)
	}
	return out
}
