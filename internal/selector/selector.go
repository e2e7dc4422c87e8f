// Package selector evaluates SQLMesh's language for choosing models: names, globs, +, tag:, git:, &, | and ^.
package selector

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/graph"
	"github.com/weftsql/weft/internal/relation"
)

// Node is what selectors see of a model.
type Node struct {
	Name    relation.Name
	Tags    []string
	Parents []relation.Name
	Path    string // absolute; "" when the model is only deployed
	Kind    string // the name of its MODEL kind
}

type selection = map[relation.Name]bool

// Select gives the union of the expressions. One that matches nothing is an error, which suggests the near name,
// unless it asks git what changed: that may well be nothing. dir is where git runs.
func Select(nodes []Node, expressions []string, dir string) (map[relation.Name]bool, error) {
	p := newProject(nodes, dir)
	selected := selection{}
	var errs []error
	for _, expression := range expressions {
		matched, err := evaluate(p, expression)
		if err != nil {
			errs = append(errs, fmt.Errorf("selector %q: %w", expression, err))
		}
		maps.Copy(selected, matched)
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	return selected, nil
}

// project answers the terms of an expression.
type project struct {
	nodes             []Node
	parents, children map[relation.Name][]relation.Name
	dir               string
}

func newProject(nodes []Node, dir string) *project {
	p := &project{nodes: nodes, dir: dir, parents: make(map[relation.Name][]relation.Name, len(nodes))}
	names := make([]relation.Name, len(nodes))
	for i, node := range nodes {
		names[i], p.parents[node.Name] = node.Name, node.Parents
	}
	p.children = graph.Invert(names, func(name relation.Name) []relation.Name { return p.parents[name] })
	return p
}

func (p *project) where(matches func(Node) bool) selection {
	matched := selection{}
	for _, node := range p.nodes {
		if matches(node) {
			matched[node.Name] = true
		}
	}
	return matched
}

// reach adds all the models that edges lead to.
func (p *project) reach(from selection, edges map[relation.Name][]relation.Name) selection {
	reached := graph.Reach(slices.Collect(maps.Keys(from)), func(name relation.Name) []relation.Name { return edges[name] })
	return p.where(func(node Node) bool { return reached[node.Name] })
}

// byName ignores case and quotes, except to tell apart two models that differ in nothing else.
func (p *project) byName(pattern string) (selection, error) {
	pattern = strings.NewReplacer(`"`, "", "`", "").Replace(pattern)
	spell := func(node Node) string { return strings.ReplaceAll(node.Name.String(), `"`, "") }
	matched := p.where(func(node Node) bool { return spell(node) == pattern })
	if len(matched) == 0 {
		matched = p.where(func(node Node) bool { return matchesGlob(pattern, spell(node)) })
	}
	if len(matched) > 0 || strings.Contains(pattern, "*") {
		return matched, nil
	}
	names := make([]string, len(p.nodes))
	for i, node := range p.nodes {
		names[i] = node.Name.String()
	}
	near := diag.Nearest(pattern, names)
	for _, name := range names { // with too few parts, or too many
		if near == "" && (matchesGlob("*."+pattern, name) || matchesGlob("*."+name, pattern)) {
			near = name
		}
	}
	return nil, fmt.Errorf("no model is named %s%s", pattern, suggestion(near))
}

// byTag also gives the near tag when no model has this one.
func (p *project) byTag(pattern string) (matched selection, near string) {
	var tags []string
	matched = p.where(func(node Node) bool {
		tags = append(tags, node.Tags...)
		return slices.ContainsFunc(node.Tags, func(tag string) bool { return matchesGlob(pattern, tag) })
	})
	if len(matched) == 0 {
		if tag := diag.Nearest(pattern, tags); tag != "" {
			near = "tag:" + tag
		}
	}
	return matched, near
}

func (p *project) byResourceType(name string) (selection, error) {
	kinds := map[string]string{"audit": "AUDIT", "test": "AUDIT", "seed": "SEED", "source": "EXTERNAL"}
	if kind, known := kinds[strings.ToLower(name)]; known {
		return p.where(func(node Node) bool { return node.Kind == kind }), nil
	}
	if !strings.EqualFold(name, "model") {
		return nil, fmt.Errorf("unknown resource type %s; use model, audit, seed or source", name)
	}
	return p.where(func(node Node) bool { return node.Kind != "AUDIT" && node.Kind != "HOOKS" }), nil
}

func suggestion(near string) string {
	if near == "" {
		return ""
	}
	return "; did you mean " + near + "?"
}

// matchesGlob ignores case, and knows only *. Unlike in path.Match, no other character of a name is special.
func matchesGlob(pattern, text string) bool {
	parts := strings.Split(strings.ToLower(pattern), "*")
	rest, matches := strings.CutPrefix(strings.ToLower(text), parts[0])
	if len(parts) == 1 {
		return matches && rest == ""
	}
	for i := 1; matches && i < len(parts)-1; i++ {
		_, rest, matches = strings.Cut(rest, parts[i])
	}
	return matches && strings.HasSuffix(rest, parts[len(parts)-1])
}
