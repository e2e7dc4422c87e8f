// Package trace follows a model, or one of its columns, upstream and downstream through a project.
package trace

import (
	"slices"

	"github.com/weftsql/weft/internal/graph"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
)

// Node is a model or a source table, or a column of one.
type Node struct {
	Model  relation.Name `json:"model"`
	Column string        `json:"column,omitempty"`
}

func (n Node) String() string {
	if n.Column == "" {
		return n.Model.String()
	}
	return n.Model.String() + "." + n.Column
}

// Edge says that values flow from one node to another.
type Edge struct {
	From Node `json:"from"`
	To   Node `json:"to"`
}

// Lineage is all that a node comes from and all that comes from it. Each edge is listed once, the nearest first.
type Lineage struct {
	Node
	Upstream   []Edge `json:"upstream"`
	Downstream []Edge `json:"downstream"`
}

// Of traces the model or source table that a user means by a name, or its column unless that is "".
func Of(models *model.Set, name, column string) (*Lineage, error) {
	m, err := model.Find(withSources(models), name)
	if err != nil {
		return nil, err
	}
	t := newTracer(models)
	start, origins, readers := Node{Model: m.Name}, t.parentNodes, t.childNodes
	if column != "" {
		if start.Column, err = findColumn(m, column); err != nil {
			return nil, err
		}
		origins, readers = t.origins, t.readers
	}
	upstream := walk(start, origins)
	for i, edge := range upstream {
		upstream[i] = Edge{edge.To, edge.From}
	}
	return &Lineage{start, upstream, walk(start, readers)}, nil
}

// withSources adds a model of unknown columns for each table that is read and is no model.
func withSources(models *model.Set) []*model.Model {
	all, seen := slices.Clone(models.All()), map[relation.Name]bool{}
	for _, m := range models.All() {
		for _, name := range m.Sources {
			if !seen[name] {
				seen[name] = true
				all = append(all, &model.Model{Name: name, Target: m.Target})
			}
		}
	}
	return all
}

// walk lists the steps from start, breadth first.
func walk(start Node, next func(Node) []Node) []Edge {
	edges, reached, listed := []Edge{}, map[Node]bool{start: true}, map[Edge]bool{}
	for queue := []Node{start}; len(queue) > 0; queue = queue[1:] {
		for _, node := range next(queue[0]) {
			if edge := (Edge{queue[0], node}); !listed[edge] {
				listed[edge] = true
				edges = append(edges, edge)
			}
			if !reached[node] {
				reached[node] = true
				queue = append(queue, node)
			}
		}
	}
	return edges
}

// tracer analyses each model at most once, and only when a walk comes to it.
type tracer struct {
	models   *model.Set
	children map[relation.Name][]relation.Name
	analysed map[relation.Name]bool
	expanded map[relation.Name]bool // its children are analysed
	from, to map[Node][]Node        // the columns that a column comes from and goes to, by their keys
}

func newTracer(models *model.Set) *tracer {
	t := &tracer{
		models: models, analysed: map[relation.Name]bool{}, expanded: map[relation.Name]bool{},
		from: map[Node][]Node{}, to: map[Node][]Node{},
	}
	names := make([]relation.Name, len(models.All()))
	for i, m := range models.All() {
		names[i] = m.Name
	}
	t.children = graph.Invert(names, t.parents)
	return t
}

func (t *tracer) parents(name relation.Name) []relation.Name {
	if m := t.models.Get(name); m != nil {
		return slices.Concat(m.Parents, m.Sources)
	}
	return nil
}

func (t *tracer) parentNodes(n Node) []Node { return nodes(t.parents(n.Model)) }

func (t *tracer) childNodes(n Node) []Node { return nodes(t.children[n.Model]) }

func nodes(names []relation.Name) []Node {
	list := make([]Node, len(names))
	for i, name := range names {
		list[i].Model = name
	}
	return list
}
