package rules

import (
	"strings"
	"testing"

	"github.com/weftsql/weft/sql/ast"
)

// A rule is parsed only when it is first tried, so a slip in one would otherwise wait for a user to find it.
func TestEveryRuleParsesAndTestsItsOwnVariables(t *testing.T) {
	entries, err := files.ReadDir("tables")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		name, direction, _ := strings.Cut(entry.Name(), ".")
		for key, rules := range Load(name, Direction(direction)) {
			for _, rule := range rules {
				if rule.action != keep {
					checkRule(t, entry.Name()+": "+key, rule)
				}
			}
		}
	}
}

func checkRule(t *testing.T, name string, rule *Rule) {
	defer func() {
		if fault := recover(); fault != nil {
			t.Errorf("%s: %v", name, fault)
		}
	}()
	b, bound := rule.parsed(), map[string]bool{}
	for n := range b.pattern.All() {
		bound[variable(n)] = true
	}
	for _, c := range b.conditions {
		if !bound[c.variable] {
			t.Errorf("%s: the condition on %s has no variable", name, c.variable)
		}
	}
	for n := range b.template.All() {
		if v := variable(n); n.Kind == ast.Column && len(v) == 1 && !bound[v] {
			t.Errorf("%s: the result has the variable %s, which the pattern lacks", name, v)
		}
	}
}
