package console

import (
	"bufio"
	"fmt"
	"strings"
	"testing"

	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/internal/trace"
)

func TestLineageOfAChainOfDiamondsIsShort(t *testing.T) {
	node := func(i int) trace.Node { return trace.Node{Model: relation.Name{Table: fmt.Sprint("m", i)}} }
	lineage := &trace.Lineage{Node: node(0)}
	for i := range 1000 {
		lineage.Downstream = append(lineage.Downstream, trace.Edge{From: node(i), To: node(i + 1)}, trace.Edge{From: node(i), To: node(i + 2)})
	}
	var out strings.Builder
	c := &Console{out: bufio.NewWriter(&out)}
	c.Lineage(lineage)
	c.Flush()
	if edges := strings.Count(out.String(), "─ "); edges != len(lineage.Downstream) || out.Len() > 100*edges {
		t.Errorf("%d edges are shown as %d, in %d bytes", len(lineage.Downstream), edges, out.Len())
	}
}
