package ast

import "iter"

// Walk visits n and its descendants, parents first. When visit returns false, that node's children are skipped.
func Walk(n *Node, visit func(*Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	for _, kid := range n.Kids {
		Walk(kid, visit)
	}
}

// All yields n and its descendants, parents first.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		more := true
		Walk(n, func(node *Node) bool {
			more = more && yield(node)
			return more
		})
	}
}

// Rewrite replaces each node by what change returns for it, children first. Returning nil removes the node.
// Only the nodes above a change are copied.
func Rewrite(n *Node, change func(*Node) *Node) *Node {
	return change(n.MapKids(func(kid *Node) *Node { return Rewrite(kid, change) }))
}

// MapKids replaces each child by what change returns for it, and removes it for nil. It gives n itself when nothing
// changed. It is the step from which to build a rewrite that goes parents first.
func (n *Node) MapKids(change func(*Node) *Node) *Node {
	var kids []*Node
	for i, kid := range n.Kids {
		changed := change(kid)
		if kids == nil && changed != kid {
			kids = append(make([]*Node, 0, len(n.Kids)), n.Kids[:i]...)
		}
		if kids != nil && changed != nil {
			kids = append(kids, changed)
		}
	}
	if kids == nil {
		return n
	}
	return n.WithKids(kids...)
}
