// Package dag draws a project's models and what they read, as one HTML page that needs no network.
package dag

import (
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
)

// Node is a model, or a table that models read.
type Node struct {
	Name        string
	Kind        model.KindName // EXTERNAL for a table that is no model, too
	Description string
	Parents     []int // places in the list, all before its own
}

// Of lists the selected models, parents first. A nil selection is all of them, with the tables that they read.
func Of(models *model.Set, selected map[relation.Name]bool) (nodes []Node) {
	places := map[relation.Name]int{}
	add := func(name relation.Name, node Node) {
		places[name], node.Name = len(nodes), name.String()
		nodes = append(nodes, node)
	}
	for _, m := range models.All() {
		if m.Kind.Name == model.Hooks || selected != nil && !selected[m.Name] {
			continue
		}
		node := Node{Kind: m.Kind.Name, Description: m.Description}
		for _, source := range m.Sources {
			if _, known := places[source]; !known && selected == nil {
				add(source, Node{Kind: model.External})
			}
		}
		for _, names := range [...][]relation.Name{m.Parents, m.Sources} {
			for _, name := range names {
				if place, shown := places[name]; shown {
					node.Parents = append(node.Parents, place)
				}
			}
		}
		add(m.Name, node)
	}
	return nodes
}
