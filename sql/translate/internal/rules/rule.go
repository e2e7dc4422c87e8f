package rules

import (
	"fmt"
	"strings"
	"sync"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/parse"
)

// Rule is one line of a table.
type Rule struct {
	action action
	arity  int          // the number of arguments that a kept call must have, or -1
	parsed func() *body // nil for a rule that keeps
}

type action string

const (
	keep    action = ""
	rewrite action = " => "
	retry   action = " ~> "
	refuse  action = " !! "
)

type body struct {
	pattern    *ast.Node
	conditions []condition
	template   *ast.Node
	reason     string
	dialect    *dialect.Dialect // the template's
	uses       map[string]int   // how often the template has each variable
	aggregates bool             // the template calls an aggregate or window function
}

func (t Table) add(line, file string, direction Direction) {
	at, rule := len(line), &Rule{}
	for _, sign := range []action{rewrite, retry, refuse} {
		if found := strings.Index(line[:at], string(sign)); found >= 0 {
			at, rule.action = found, sign
		}
	}
	place, head := cutPlace(line[:at])
	head, conditions, _ := strings.Cut(head, " if ")
	names, pattern := cutNames(head, place)
	rule.parsed = sync.OnceValue(func() *body {
		in, out := grammars(file, direction)
		b := &body{pattern: mustParse(pattern, place, in), conditions: parseConditions(conditions), dialect: out}
		switch result := line[at+len(rule.action):]; rule.action {
		case refuse:
			b.reason = result
		case retry:
			b.dialect = in
			fallthrough
		default:
			b.template = mustParse(result, place, b.dialect)
			b.survey()
		}
		return b
	})
	if names == nil {
		names = []string{Key(rule.parsed().pattern)}
	}
	for _, name := range names {
		key := place + strings.ToUpper(markHelper(name))
		t[key] = append(t[key], rule)
	}
}

// cutNames gives the names in a head such as a|b(x), and the pattern a(x). For an operator it gives no names.
func cutNames(head, place string) (names []string, pattern string) {
	end := strings.IndexAny(head, "(<")
	if end < 0 {
		end = len(head)
	}
	if place == "" && (end == len(head) || head[end] != '(' || strings.ContainsAny(head[:end], " [!-~")) {
		return nil, head
	}
	if place == typePlace && strings.HasSuffix(head, "]") {
		return []string{"ARRAY"}, head
	}
	names = strings.Split(head[:end], "|")
	return names, names[0] + head[end:]
}

func markHelper(name string) string {
	if rest, ok := strings.CutPrefix(name, "_"); ok {
		return helperMark + rest
	}
	return name
}

// anyUnit stands for the variable unit in an interval, where the parser takes only real units.
const anyUnit = "MILLENNIA"

// mustParse reads one side of a rule. The tables are part of the program, and a test parses them all.
func mustParse(text, place string, d *dialect.Dialect) *ast.Node {
	read := parse.Expr
	switch text = strings.ReplaceAll(text, ") unit", ") "+anyUnit); place {
	case typePlace:
		read = parse.Type
	case sourcePlace:
		read, text = parse.Query, "SELECT 1 FROM "+text
	}
	n, err := read(text, parse.Options{Dialect: d})
	if err != nil {
		panic(fmt.Errorf("rule %q in %s: %w", text, d.Name, err))
	}
	if place == sourcePlace {
		n = n.Child(ast.From).Kids[0]
	}
	return ast.Rewrite(n, tidy)
}

// tidy drops parentheses, which the printer puts back where the arguments need them, and marks helpers and units.
func tidy(n *ast.Node) *ast.Node {
	switch {
	case n.Kind == ast.Paren:
		return n.Kids[0]
	case n.Kind == ast.Quantified && n.Kids[0].Kind != ast.Subquery:
		return n.WithKids(ast.New(ast.Paren, "", n.Kids[0]))
	case n.Kind == ast.Call:
		return n.WithText(markHelper(n.Text))
	case n.Kind == ast.DatePart && (n.Text == anyUnit || n.Text == "UNIT"):
		return ast.NewColumn(ast.NewIdent(unitVariable))
	}
	return n
}

const (
	unitVariable   = "unit"
	anyString      = "text"
	moreVariable   = "more"
	aliasVariable  = "alias"
	columnVariable = "col1"
)

// variable gives the name that a node has as a variable, or "".
func variable(n *ast.Node) string {
	switch {
	case n.Kind == ast.Column && len(n.Kids) == 1:
		return n.Kids[0].Text
	case n.Kind == ast.Ident && !n.Has(ast.Quoted):
		return n.Text
	case n.Kind == ast.Type && len(n.Kids) == 0 && (len(n.Text) == 1 || strings.EqualFold(n.Text, moreVariable)):
		return strings.ToLower(n.Text)
	}
	return ""
}

func (b *body) survey() {
	b.uses = map[string]int{}
	ast.Walk(b.template, func(n *ast.Node) bool {
		name := variable(n)
		b.uses[name]++
		return name == ""
	})
	ast.Walk(b.template, func(n *ast.Node) bool {
		b.aggregates = b.aggregates || b.isAggregate(n)
		return !n.IsQuery()
	})
}

func (b *body) isAggregate(n *ast.Node) bool {
	return n.Kind == ast.Call && (n.Text == "SELF" || b.dialect.Function(n.Text).Is(dialect.Aggregate|dialect.Window))
}
