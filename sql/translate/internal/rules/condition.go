package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/types"
)

// condition is a test of what a variable matched.
type condition struct {
	variable string
	negated  bool
	holds    func(*ast.Node, Host) bool
}

// What rules can ask of a type beyond its family.
const (
	Records  = types.Other << (iota + 1) // beside List, for a list of structs
	Wide                                 // beside Int, for 64 bits or more
	Deferred                             // beside Unknown, when DuckDB runs the result and so typeof() can tell
)

var familyNames = map[string]types.Family{
	"unknown": types.Unknown, "null": types.Null, "bool": types.Bool, "int": types.Int, "decimal": types.Decimal,
	"float": types.Float, "number": types.Number, "text": types.Text, "blob": types.Blob, "date": types.Date,
	"time": types.Time, "timestamp": types.Timestamp, "zoned": types.Zoned, "moment": types.Moment,
	"interval": types.Interval, "json": types.JSON, "list": types.List, "struct": types.Struct, "map": types.Map,
	"records": Records, "wide": Wide, "deferred": Deferred,
}

func parseConditions(text string) (conditions []condition) {
	for field := range strings.FieldsSeq(text) {
		at := strings.IndexAny(field, ":=@~")
		name, negated := strings.CutSuffix(field[:at], "!")
		conditions = append(conditions, condition{name, negated, test(field[at], field[at+1:])})
	}
	return conditions
}

func test(sign byte, operand string) func(*ast.Node, Host) bool {
	choices := strings.Split(operand, "|")
	switch sign {
	case '@':
		return func(n *ast.Node, _ Host) bool { return slices.Contains(choices, n.Kind.String()) }
	case '=':
		return func(n *ast.Node, _ Host) bool {
			text, ok := literal(n)
			return ok && slices.Contains(choices, strings.ToLower(text))
		}
	case '~':
		pattern := regexp.MustCompile(operand)
		return func(n *ast.Node, _ Host) bool {
			text, ok := literal(n)
			return ok && pattern.MatchString(text)
		}
	}
	var wanted types.Family
	for _, name := range choices {
		if wanted |= familyNames[name]; familyNames[name] == 0 {
			panic("a rule names the unknown family " + name)
		}
	}
	return func(n *ast.Node, host Host) bool { return host.Family(n)&wanted != 0 }
}

// literal gives the text of a string, a number with its sign, a boolean or a part of a date.
func literal(n *ast.Node) (text string, ok bool) {
	switch n = n.Unparen(); n.Kind {
	case ast.String, ast.Number, ast.Bool, ast.DatePart:
		return n.Text, true
	case ast.Unary:
		if number := n.Kids[0]; n.Text == "-" && number.Kind == ast.Number && number.Text[0] != '-' {
			return "-" + number.Text, true
		}
	}
	return "", false
}
