// Package graph orders, walks and runs dependency graphs, in linear time and without recursion.
package graph

import "slices"

// Sort puts parents before their children, and otherwise keeps the order of nodes. Parents that are not among nodes
// are ignored. If there is no such order, it gives the nodes of one cycle instead, each followed by its parent.
func Sort[K comparable](nodes []K, parents func(K) []K) (order, cycle []K) {
	const waiting, open, done = 1, 2, 3
	states := make(map[K]int8, len(nodes))
	for _, node := range nodes {
		states[node] = waiting
	}
	order = make([]K, 0, len(nodes))
	var path []K
	unvisited := [][]K{nodes} // the roots, then the parents of each node on the path
	for len(path) > 0 || len(unvisited[0]) > 0 {
		depth := len(path)
		if len(unvisited[depth]) == 0 {
			states[path[depth-1]] = done
			order = append(order, path[depth-1])
			path, unvisited = path[:depth-1], unvisited[:depth]
			continue
		}
		node := unvisited[depth][0]
		unvisited[depth] = unvisited[depth][1:]
		switch states[node] {
		case open:
			return nil, path[slices.Index(path, node):]
		case waiting:
			states[node] = open
			path, unvisited = append(path, node), append(unvisited, parents(node))
		}
	}
	return order, nil
}

// Reach gives the nodes of from, and all that next leads to from them.
func Reach[K comparable](from []K, next func(K) []K) map[K]bool {
	reached := make(map[K]bool, len(from))
	for stack := slices.Clone(from); len(stack) > 0; {
		node := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !reached[node] {
			reached[node] = true
			stack = append(stack, next(node)...)
		}
	}
	return reached
}

// Invert gives the children of each parent, in the order of nodes.
func Invert[K comparable](nodes []K, parents func(K) []K) map[K][]K {
	children := make(map[K][]K, len(nodes))
	for _, node := range nodes {
		for _, parent := range parents(node) {
			if known := children[parent]; len(known) == 0 || known[len(known)-1] != node {
				children[parent] = append(known, node)
			}
		}
	}
	return children
}
