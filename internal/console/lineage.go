package console

import "github.com/weftsql/weft/internal/trace"

// deepestTree is how many levels a tree has. What lies deeper gets a tree of its own, or the indents of a long chain
// would grow with the square of its length.
const deepestTree = 16

// Lineage shows two trees. A node is expanded only once in each.
func (c *Console) Lineage(l *trace.Lineage) {
	origins, readers := map[trace.Node][]trace.Node{}, map[trace.Node][]trace.Node{}
	for _, edge := range l.Upstream {
		origins[edge.To] = append(origins[edge.To], edge.From)
	}
	for _, edge := range l.Downstream {
		readers[edge.From] = append(readers[edge.From], edge.To)
	}
	c.trees("Upstream", l.Node, origins)
	c.Printf("\n")
	c.trees("Downstream", l.Node, readers)
}

func (c *Console) trees(title string, root trace.Node, next map[trace.Node][]trace.Node) {
	if len(next[root]) == 0 {
		c.Printf("%s nothing\n", c.Bold(title+" of "+inert(root.String())+":"))
		return
	}
	roots, expanded := []trace.Node{root}, map[trace.Node]bool{root: true}
	var branch func(parent trace.Node, indent string, depth int)
	branch = func(parent trace.Node, indent string, depth int) {
		for i, node := range next[parent] {
			twig, trunk := "├─ ", "│  "
			if i == len(next[parent])-1 {
				twig, trunk = "└─ ", "   "
			}
			c.Printf("%s%s", c.Faint(indent+twig), inert(node.String()))
			seen := expanded[node]
			switch expanded[node] = true; {
			case seen && len(next[node]) > 0:
				c.Printf(" %s\n", c.Faint("(see above)"))
			case depth == deepestTree && len(next[node]) > 0:
				c.Printf(" %s\n", c.Faint("(continued below)"))
				roots = append(roots, node)
			default:
				c.Printf("\n")
				branch(node, indent+trunk, depth+1)
			}
		}
	}
	for i := 0; i < len(roots); i++ {
		c.Printf("%s\n", c.Bold(title+" of "+inert(roots[i].String())+":"))
		branch(roots[i], "", 1)
	}
}
