package rules

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/weftsql/weft/sql/ast"
)

// result fills the template of a rule that fits.
func (m *match) result() *ast.Node {
	if m.action == refuse {
		m.host.Refuse(m.reason)
	}
	if (m.flags != 0 || len(m.modifiers) > 0) && !m.aggregates && m.template.Kind != ast.Call {
		m.host.Refuse("it has a modifier that its counterpart does not take")
	}
	for name, n := range m.bound {
		if m.uses[name] > 1 {
			m.host.Repeat(n)
		}
	}
	var n *ast.Node
	if m.node.Kind == ast.Table {
		n = m.table()
	} else {
		n = m.build(m.template)
	}
	if m.action == retry {
		return m.host.Translate(n)
	}
	return n
}

// carry brings a node that was matched to the side of the template.
func (m *match) carry(n *ast.Node) *ast.Node {
	if m.action == retry {
		return n
	}
	return m.host.Translate(n)
}

func (m *match) build(t *ast.Node) *ast.Node {
	if n := m.bound[variable(t)]; n != nil {
		switch {
		case n.Kind == ast.List:
			return n.MapKids(m.carry)
		case n.Kind == ast.Ident && t.Kind == ast.Column:
			return ast.NewColumn(n)
		}
		return m.carry(n)
	}
	n := *t
	n.Span, n.Kids = m.node.Span, nil
	switch {
	case t.Kind == ast.String && t.Text == unitVariable:
		n.Text = strings.ToLower(m.bound[unitVariable].Text)
	case t.Kind == ast.String && t.Text == anyString:
		n.Text = m.bound[anyString].Text
	case IsHelper(t):
		return m.helper(t, &n)
	case t.Text == "SELF":
		n.Text = subject(m.node).Text
	}
	for _, kid := range t.Kids {
		n.Kids = splice(n.Kids, kid, m.build(kid))
	}
	if m.isAggregate(t) && t.Child(ast.Over) == nil || t == m.template && !m.aggregates && t.Kind == ast.Call {
		m.modify(&n, m.carry)
	}
	return fold(&n)
}

// splice appends what was built of a template's child: all its items if that stands for several.
func splice(kids []*ast.Node, template, built *ast.Node) []*ast.Node {
	if built.Kind == ast.List && template.Kind != ast.List {
		return append(kids, built.Kids...)
	}
	return append(kids, built)
}

// helper computes the call of a helper. It gets variables as they were matched, so that its own conditions see them.
func (m *match) helper(t, call *ast.Node) *ast.Node {
	for _, kid := range t.Kids {
		arg := m.bound[variable(kid)]
		if arg == nil {
			if arg = m.build(kid); m.action == rewrite {
				m.host.Settle(arg)
			}
		}
		call.Kids = splice(call.Kids, kid, arg)
	}
	if t == m.template && !m.aggregates {
		m.modify(call, func(n *ast.Node) *ast.Node { return n })
	}
	return m.carry(cmp.Or(m.host.Hook(strings.TrimPrefix(t.Text, helperMark), call.Kids), call))
}

var modifierOrder = []ast.Kind{ast.OrderBy, ast.Limit, ast.Syntax, ast.WithinGroup, ast.Filter, ast.Over}

// modify gives a new call the modifiers that the pattern left.
func (m *match) modify(call *ast.Node, carry func(*ast.Node) *ast.Node) {
	call.Flags |= m.flags
	for _, modifier := range m.modifiers {
		if modifier.Kind == ast.Limit {
			m.host.Refuse("its counterpart takes no LIMIT")
		}
		modifier = carry(modifier)
		if own := call.Child(modifier.Kind); own.Is(ast.Filter) {
			modifier = own.WithKids(ast.NewBinary(modifier.Kids[0], "AND", own.Kids[0]))
		}
		call.Kids = append(call.Without(modifier.Kind).Kids, modifier)
	}
	slices.SortStableFunc(call.Kids, func(a, b *ast.Node) int {
		return slices.Index(modifierOrder, a.Kind) - slices.Index(modifierOrder, b.Kind)
	})
}

// table fills the template of a table function, under the names that the user gave it.
func (m *match) table() *ast.Node {
	function := ast.NewIdent(strings.ToLower(strings.TrimPrefix(m.node.Kids[0].Text, helperMark)))
	var columns []*ast.Node
	if alias := m.node.KidsOf(ast.TableAlias); alias != nil {
		columns = alias[1:]
	}
	m.bound[aliasVariable], m.bound[columnVariable] = cmp.Or(m.node.AliasName(), function), function
	if len(columns) > 0 {
		m.bound[columnVariable] = columns[0]
	}
	table := m.build(m.template)
	switch alias := table.KidsOf(ast.TableAlias); {
	case alias == nil && m.action == retry:
		return m.node.WithKid(0, table.Kids[0])
	case alias != nil && m.uses[columnVariable] == 0 && len(columns) > 0:
		names := slices.Concat(alias[:1], columns, alias[min(1+len(columns), len(alias)):])
		table = table.WithKid(len(table.Kids)-1, ast.New(ast.TableAlias, "", names...))
	}
	for _, suffix := range m.node.Kids[1:] {
		if suffix.Kind != ast.Syntax {
			continue
		}
		if suffix.Text != "WITH ORDINALITY" || table.Kids[0].Kind != ast.Call || m.uses[columnVariable] > 0 {
			m.host.Refuse("its counterpart does not take " + suffix.Text)
		}
		table = table.WithKids(slices.Insert(slices.Clone(table.Kids), 1, suffix)...)
	}
	return table
}

// fold works out what a template makes of literals, so that a[0] becomes a[1] and not a[0 + 1].
func fold(n *ast.Node) *ast.Node {
	if n.Kind == ast.Case && n.Kids[0].Kind == ast.When && n.Last().Kind == ast.Else {
		if rest := n.Last().Kids[0]; rest.Kind == ast.Null {
			return n.Without(ast.Else)
		} else if rest.Kind == ast.Case && rest.Kids[0].Kind == ast.When {
			return n.WithKids(slices.Concat(n.Without(ast.Else).Kids, rest.Kids)...)
		}
	}
	if n.Kind != ast.Binary {
		return n
	}
	a, aFixed := literal(n.Kids[0])
	b, bFixed := literal(n.Kids[1])
	if !aFixed || !bFixed {
		return n
	}
	x, aErr := strconv.ParseInt(a, 10, 32)
	y, bErr := strconv.ParseInt(b, 10, 32)
	switch whole := aErr == nil && bErr == nil && n.Kids[0].Kind != ast.String && n.Kids[1].Kind != ast.String; {
	case n.Text == "||" && n.Kids[0].Kind == ast.String && (n.Kids[1].Kind == ast.String || bErr == nil):
		return ast.NewString(a + b)
	case whole && n.Text == "+":
		return ast.NewInt(int(x + y))
	case whole && n.Text == "-":
		return ast.NewInt(int(x - y))
	case whole && n.Text == "*":
		return ast.NewInt(int(x * y))
	}
	return n
}
