package dag

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// randomGraph has parents among the reach nodes before each node.
func randomGraph(seed uint64, size, reach int) []Node {
	random := rand.New(rand.NewPCG(seed, 0))
	nodes := make([]Node, size)
	for i := range nodes {
		nodes[i].Name = fmt.Sprint("model_", random.IntN(100_000))
		for range min(i, random.IntN(4)) {
			if parent := i - 1 - random.IntN(min(i, reach)); !slices.Contains(nodes[i].Parents, parent) {
				nodes[i].Parents = append(nodes[i].Parents, parent)
			}
		}
	}
	return nodes
}

func TestBoxesKeepApartAndEdgesLeadRight(t *testing.T) {
	for seed := range uint64(100) {
		nodes := randomGraph(seed, int(seed), 1+int(seed%20))
		l := layOut(nodes)
		for i, a := range l.boxes {
			if a.x < 0 || a.x+a.width > l.width || a.y < a.height/2 || a.y+a.height/2 > l.height {
				t.Fatalf("seed %d: box %d is off the page", seed, i)
			}
			for j, b := range l.boxes[:i] {
				if a.x < b.x+b.width && b.x < a.x+a.width && math.Abs(a.y-b.y) < boxHeight {
					t.Fatalf("seed %d: boxes %d and %d overlap", seed, i, j)
				}
			}
			for _, parent := range nodes[i].Parents {
				if b := l.boxes[parent]; b.x+b.width >= a.x {
					t.Fatalf("seed %d: box %d is not right of its parent %d", seed, i, parent)
				}
			}
		}
	}
}

func TestLongEdgesStayLinear(t *testing.T) {
	nodes := make([]Node, 2000)
	for i := 3; i < len(nodes); i++ {
		nodes[i].Parents = []int{i - 1, i / 2}
	}
	cells := 0
	for _, e := range layOut(nodes).edges {
		cells += len(e.route)
	}
	if cells > 5*len(nodes) {
		t.Errorf("the edges of %d nodes pass %d cells", len(nodes), cells)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const text = `</title><b x="1">{{graph}}&`
	got := HTML(text, []Node{{Name: text, Description: text}})
	if n := strings.Count(got, "&lt;/title&gt;&lt;b x=&#34;1&#34;&gt;{{graph}}&amp;"); n != 4 || strings.Contains(got, "<b ") {
		t.Errorf("the text is escaped %d times, not 4, in:\n%s", n, got)
	}
	if strings.Contains(got, "%!") || strings.Contains(got, "://") {
		t.Errorf("the page has a faulty format or an address:\n%s", got)
	}
}

func BenchmarkHTML(b *testing.B) {
	nodes := randomGraph(1, 10_000, 500)
	for b.Loop() {
		HTML("", nodes)
	}
}
