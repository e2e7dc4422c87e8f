package graph

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

type edges map[int][]int

func (e edges) parents(node int) []int { return e[node] }

// drawAcyclic gives shuffled nodes whose parents may repeat, or be absent (-1).
func drawAcyclic(t *rapid.T) ([]int, edges) {
	var nodes []int
	e := edges{}
	for node := range rapid.IntRange(1, 20).Draw(t, "size") {
		nodes, e[node] = append(nodes, node), rapid.SliceOfN(rapid.IntRange(-1, node-1), 0, 3).Draw(t, "parents")
	}
	return rapid.Permutation(nodes).Draw(t, "nodes"), e
}

func TestSortPutsParentsFirstAndIsStable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes, e := drawAcyclic(t)
		order, cycle := Sort(nodes, e.parents)
		if cycle != nil || len(order) != len(nodes) {
			t.Fatal(order, cycle)
		}
		for i, node := range order {
			if slices.ContainsFunc(e[node], func(parent int) bool { return slices.Index(order, parent) > i }) {
				t.Fatalf("%d is before a parent in %v", node, order)
			}
		}
		if again, _ := Sort(order, e.parents); !slices.Equal(again, order) {
			t.Fatal(order, again)
		}
	})
}

func TestSortGivesOnlyTheCycle(t *testing.T) {
	if _, cycle := Sort([]int{0, 1, 2, 3, 4}, edges{0: {1}, 1: {4, 2}, 2: {3}, 3: {1}}.parents); !slices.Equal(cycle, []int{1, 2, 3}) {
		t.Error(cycle)
	}
}

func TestLongChain(t *testing.T) {
	const length = 20_000
	nodes, e := make([]int, length), edges{}
	for i := range nodes {
		nodes[i], e[i] = i, []int{i + 1}
	}
	if order, _ := Sort(nodes, e.parents); order[0] != length-1 || len(Reach([]int{0}, e.parents)) != length+1 {
		t.Error("the chain was not followed to its end")
	}
}

func TestRunSkipsOnlyDescendantsOfFailures(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes, e := drawAcyclic(t)
		broken, workers := rapid.SampledFrom(nodes).Draw(t, "broken"), rapid.IntRange(1, 4).Draw(t, "workers")
		var done sync.Map
		done.Store(-1, true)
		slots := make(chan struct{}, workers)
		failed, skipped := Run(context.Background(), nodes, e.parents, workers, func(node int) error {
			select {
			case slots <- struct{}{}:
				defer func() { <-slots }()
			default:
				return errors.New("too many workers")
			}
			for _, parent := range e[node] {
				if _, ok := done.Load(parent); !ok {
					return errors.New("too early")
				}
			}
			if node == broken {
				return errors.New("broken")
			}
			done.Store(node, true)
			return nil
		})
		want := slices.DeleteFunc(slices.Clone(nodes), func(node int) bool { return !Reach(e[node], e.parents)[broken] })
		if len(failed) != 1 || failed[broken] == nil || !slices.Equal(skipped, want) {
			t.Fatal(failed, skipped, want)
		}
	})
}

func TestRunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	failed, skipped := Run(ctx, []int{0, 1, 2}, edges{}.parents, 1, func(int) error { cancel(); return nil })
	if len(failed) != 0 || !slices.Equal(skipped, []int{1, 2}) {
		t.Error(failed, skipped)
	}
}
