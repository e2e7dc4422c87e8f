package rules

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/types"
)

// Host is the translation that rules take part in.
type Host interface {
	// Translate gives a node of this side in the other side's SQL.
	Translate(n *ast.Node) *ast.Node
	// Settle notes that a node is in the other side's SQL already.
	Settle(n *ast.Node)
	// Family gives the family of the type of a node of this side.
	Family(n *ast.Node) types.Family
	// Unit gives the usual name of the part of a date that a node names, in lower case, or "".
	Unit(n *ast.Node) string
	// Hook computes a node of this side for the helper with a name, or gives nil to leave it to the rules.
	Hook(name string, args []*ast.Node) *ast.Node
	// Repeat notes that a node is about to be written more than once.
	Repeat(n *ast.Node)
	// Refuse ends the translation, and does not return.
	Refuse(reason string)
}

// Apply rewrites a node by the first rule that fits it, or gives nil.
func (t Table) Apply(n *ast.Node, host Host) *ast.Node {
	for _, rule := range t[Key(n)] {
		if rule.action == keep {
			if rule.arity < 0 || rule.arity == len(n.Args()) {
				return n.MapKids(host.Translate)
			}
			continue
		}
		m := match{body: rule.parsed(), action: rule.action, host: host, node: n}
		if m.fits() {
			return m.result()
		}
	}
	return nil
}

// match is one try of a rule on a node.
type match struct {
	*body
	action    action
	host      Host
	node      *ast.Node
	bound     map[string]*ast.Node // more is bound to a List
	modifiers []*ast.Node          // those of the call that the pattern does not mention
	flags     ast.Flags            // likewise
}

const callFlags = ast.DistinctArgs | ast.IgnoreNulls | ast.RespectNulls

// subject gives the function of a table, and any other node itself.
func subject(n *ast.Node) *ast.Node {
	if n.Kind == ast.Table {
		return n.Kids[0]
	}
	return n
}

func (m *match) fits() bool {
	pattern, n := subject(m.pattern), subject(m.node)
	m.bound = map[string]*ast.Node{}
	switch isCall := n.Kind == ast.Call || n.Kind == ast.Niladic; {
	case isCall && pattern.Kind == ast.Call:
		if !m.call(pattern, n) {
			return false
		}
	case pattern.Kind != n.Kind || !m.list(pattern.Kids, n.Kids):
		return false
	}
	return !slices.ContainsFunc(m.conditions, func(c condition) bool { return c.holds(m.bound[c.variable], m.host) == c.negated })
}

// call matches the outermost call, whose name has been matched by its key.
func (m *match) call(pattern, n *ast.Node) bool {
	if pattern.Flags&callFlags&^n.Flags != 0 || !m.list(pattern.Args(), n.Args()) {
		return false
	}
	m.flags, m.modifiers = n.Flags&callFlags&^pattern.Flags, slices.Clone(n.Kids[len(n.Args()):])
	for _, wanted := range pattern.Kids[len(pattern.Args()):] {
		at := slices.IndexFunc(m.modifiers, func(modifier *ast.Node) bool { return modifier.Kind == wanted.Kind })
		if at < 0 || !m.one(wanted, m.modifiers[at]) {
			return false
		}
		m.modifiers = slices.Delete(m.modifiers, at, at+1)
	}
	return true
}

func (m *match) list(patterns, nodes []*ast.Node) bool {
	if last := len(patterns) - 1; last >= 0 && last <= len(nodes) && variable(patterns[last]) == moreVariable {
		m.bound[moreVariable] = ast.New(ast.List, "", nodes[last:]...)
		patterns, nodes = patterns[:last], nodes[:last]
	}
	if len(patterns) != len(nodes) {
		return false
	}
	for i, pattern := range patterns {
		if pattern.Kind != ast.NamedArg {
			if !m.one(pattern, nodes[i]) {
				return false
			}
			continue
		}
		at := slices.IndexFunc(nodes, func(n *ast.Node) bool {
			return n.Kind == ast.NamedArg && strings.EqualFold(n.Kids[0].Text, pattern.Kids[0].Text)
		})
		if at < 0 || !m.one(pattern.Last(), nodes[at].Last()) {
			return false
		}
	}
	return true
}

func (m *match) one(pattern, n *ast.Node) bool {
	if name := variable(pattern); name != "" {
		return m.bind(name, n)
	}
	if pattern.Kind == ast.String && pattern.Text == anyString && n.Kind == ast.String {
		return m.bind(anyString, n)
	}
	n = n.Unparen()
	if text, ok := literal(pattern); ok {
		other, ok := literal(n)
		return ok && text == other && (pattern.Kind == ast.String) == (n.Kind == ast.String)
	}
	sameText := strings.EqualFold(pattern.Text, n.Text) || n.Kind == ast.Ordered && pattern.Text == "" && n.Text == "ASC" || n.Kind == ast.Lambda
	return pattern.Kind == n.Kind && sameText && pattern.Flags&callFlags == n.Flags&callFlags && m.list(pattern.Kids, n.Kids)
}

func (m *match) bind(name string, n *ast.Node) bool {
	switch {
	case n.Kind == ast.NamedArg, n.Kind == ast.KeywordArg, n.Kind == ast.Slice:
		return false
	case name == unitVariable:
		unit := m.host.Unit(n)
		m.bound[name] = ast.New(ast.DatePart, strings.ToUpper(unit))
		return unit != ""
	case m.bound[name] != nil:
		return ast.Equal(m.bound[name], n)
	}
	m.bound[name] = n
	return true
}
