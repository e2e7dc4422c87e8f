package graph

import "context"

// Run calls do for each node after its parents, on at most workers goroutines. After a failure its descendants are
// skipped and independent nodes still run; a cancelled context starts nothing more. Every node that never started is
// in skipped, in the order of nodes.
func Run[K comparable](ctx context.Context, nodes []K, parents func(K) []K, workers int, do func(K) error) (failed map[K]error, skipped []K) {
	children := Invert(nodes, parents)
	blockers := make(map[K]int, len(nodes))
	for _, node := range nodes {
		for _, child := range children[node] {
			blockers[child]++
		}
	}
	var ready []K
	for _, node := range nodes {
		if blockers[node] == 0 {
			ready = append(ready, node)
		}
	}

	type result struct {
		node K
		err  error
	}
	results := make(chan result)
	started := make(map[K]bool, len(nodes))
	for running := 0; ; running-- {
		for ; len(ready) > 0 && running < max(workers, 1) && ctx.Err() == nil; running++ {
			node := ready[0]
			ready, started[node] = ready[1:], true
			go func() { results <- result{node, do(node)} }()
		}
		if running == 0 {
			break
		}
		finished := <-results
		if finished.err != nil {
			if failed == nil {
				failed = map[K]error{}
			}
			failed[finished.node] = finished.err
			continue
		}
		for _, child := range children[finished.node] {
			if blockers[child]--; blockers[child] == 0 {
				ready = append(ready, child)
			}
		}
	}

	for _, node := range nodes {
		if !started[node] {
			skipped = append(skipped, node)
		}
	}
	return failed, skipped
}
