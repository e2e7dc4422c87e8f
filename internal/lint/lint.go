// Package lint checks models against the rules that a project chooses.
package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/ast"
)

// all stands for every rule.
const all = "all"

// Rule is something that a model should or should not do.
type Rule struct {
	Name string // in lower case
	// Advice is a rule that SQLMesh lacks. It only warns unless it is asked for by name, so that a project with
	// rules: ALL keeps passing.
	Advice bool
	Check  func(Subject) []*diag.Error
}

// Foreign makes a rule of code in a file that checks all models at once, and gives its messages by model.
func Foreign(name, path string, check func(*model.Set) (map[relation.Name][]string, error)) Rule {
	var messages map[relation.Name][]string
	checked := false
	return Rule{Name: name, Check: func(s Subject) (faults []*diag.Error) {
		if !checked {
			var err error
			if messages, err = check(s.Models); err != nil {
				faults = append(faults, diag.File{Path: path}.Errorf(0, 0, "%v", err))
			}
			checked = true
		}
		for _, message := range messages[s.Name] {
			faults = append(faults, s.fault(nil, "%s", message))
		}
		return faults
	}}
}

// Subject is a linked model with what surrounds it.
type Subject struct {
	*model.Model
	Models *model.Set
	Tested func(relation.Name) bool // whether a unit test names the model
}

// fault points at a node, or at the model's name if there is none or no text stands behind it.
func (s Subject) fault(n *ast.Node, format string, args ...any) *diag.Error {
	if n == nil {
		return s.Errorf(s.NameSpan, format, args...)
	}
	return s.Errorf(cmp.Or(n.Span, s.NameSpan), format, args...)
}

// Finding is a breach of a rule. Its message starts with the rule's name.
type Finding struct {
	*diag.Error
	Rule   string
	Model  relation.Name
	Blocks bool // it is an error, and no warning
}

// Linter applies one project's choice of rules.
type Linter struct {
	rules  []Rule          // those that apply
	blocks map[string]bool // for every rule that exists
}

// New chooses among the built-in rules and the project's own.
func New(project *config.Config, own ...Rule) (*Linter, error) {
	settings, l := project.Linter, &Linter{blocks: map[string]bool{}}
	if !settings.Enabled {
		settings = config.Linter{WarnRules: unconfigured(), IgnoredRules: settings.IgnoredRules}
	}
	for _, rule := range append(builtIn(), own...) {
		blocks, applies := level(rule, settings)
		if l.blocks[rule.Name] = blocks; applies {
			l.rules = append(l.rules, rule)
		}
	}
	var faults []error
	for key, names := range map[string][]string{"rules": settings.Rules, "warn_rules": settings.WarnRules, "ignored_rules": settings.IgnoredRules} {
		for i, name := range names {
			if !l.exists(name) {
				faults = append(faults, l.explain(project.Errorf(fmt.Sprintf("linter.%s.%d", key, i), "there is no lint rule %s", name), name))
			}
		}
	}
	return l, diag.Join(faults...)
}

// level lets a rule's own name outweigh ALL.
func level(rule Rule, settings config.Linter) (blocks, applies bool) {
	switch {
	case mentions(settings.IgnoredRules, rule.Name):
		return false, false
	case slices.Contains(settings.Rules, rule.Name):
		return true, true
	case slices.Contains(settings.Rules, all) && !slices.Contains(settings.WarnRules, rule.Name):
		return !rule.Advice, true
	}
	return false, mentions(settings.WarnRules, rule.Name)
}

func mentions(names []string, rule string) bool {
	return slices.Contains(names, rule) || slices.Contains(names, all)
}

func (l *Linter) exists(name string) bool {
	_, exists := l.blocks[name]
	return exists || name == all
}

func (l *Linter) explain(fault *diag.Error, unknown string) *diag.Error {
	names := slices.Sorted(maps.Keys(l.blocks))
	return fault.WithHint("the rules are %s", strings.Join(names, ", ")).Suggest(unknown, names)
}

// Check gives the findings in one model. Sources, standalone audits and hooks have none.
func (l *Linter) Check(s Subject) (findings []Finding) {
	if s.Kind.Name == model.External || !s.Kind.Name.Readable() {
		return nil
	}
	for _, name := range s.IgnoredRules {
		if !l.exists(name) {
			at := max(strings.Index(strings.ToLower(s.Definition.Text), name), 0)
			fault := s.File().Errorf(at, at+len(name), "ignored_rules: there is no lint rule %s", name)
			findings = append(findings, Finding{Error: l.explain(fault, name), Model: s.Name, Blocks: true})
		}
	}
	for _, rule := range l.rules {
		if mentions(s.IgnoredRules, rule.Name) {
			continue
		}
		for _, fault := range rule.Check(s) {
			fault.Message = rule.Name + ": " + fault.Message
			findings = append(findings, Finding{fault, rule.Name, s.Name, l.blocks[rule.Name]})
		}
	}
	return findings
}

// Sort puts findings in the order of their files and places.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Start, b.Start))
	})
}
