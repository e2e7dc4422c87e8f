package metric

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/sql/ast"
)

// key is a grain or a reference. Two keys of one entity can be joined.
type key struct {
	model  *model.Model
	entity string
	parts  []*ast.Node
}

// keysOf names each key by its alias, or else by its columns, in any order.
func keysOf(m *model.Model, declared ...[][]*ast.Node) (keys []key) {
	for _, items := range slices.Concat(declared...) {
		k := key{model: m}
		for _, item := range slices.SortedFunc(slices.Values(items), func(a, b *ast.Node) int { return strings.Compare(entity(a), entity(b)) }) {
			k.entity += entity(item) + ","
			k.parts = append(k.parts, item.Unalias().Items()...)
		}
		if !slices.ContainsFunc(keys, k.same) {
			keys = append(keys, k)
		}
	}
	return keys
}

func entity(item *ast.Node) string {
	if item.Kind == ast.Alias || item.Kind == ast.Column {
		return strings.ToLower(item.Last().Text)
	}
	return item.String()
}

func (k key) same(other key) bool {
	return k.entity == other.entity && slices.EqualFunc(k.parts, other.parts, ast.Equal)
}

// step is how a fact comes to a model: by the fewest joins, each from any key to a grain.
type step struct {
	from, to  key
	depth     int
	ambiguous bool // another way is as short
}

// paths are the models that a fact can be joined with, without multiplying its rows.
type paths struct {
	nearest []*model.Model // the fact itself is first
	steps   map[*model.Model]*step
}

type joins struct {
	grains map[string][]key // by entity
	paths  map[*model.Model]*paths
}

func newJoins(models *model.Set) *joins {
	j := &joins{map[string][]key{}, map[*model.Model]*paths{}}
	for _, m := range models.All() {
		for _, grain := range keysOf(m, m.Grains) {
			j.grains[grain.entity] = append(j.grains[grain.entity], grain)
		}
	}
	return j
}

// from searches breadth first, and by entity, as thousands of models can have the same grain.
func (j *joins) from(fact *model.Model) *paths {
	if known := j.paths[fact]; known != nil {
		return known
	}
	p := &paths{[]*model.Model{fact}, map[*model.Model]*step{fact: {}}}
	j.paths[fact] = p
	followed := map[string]bool{}
	for done, depth := 0, 1; done < len(p.nearest); depth++ {
		var entities []string
		ways := map[string][]key{}
		for ; done < len(p.nearest); done++ {
			m := p.nearest[done]
			for _, k := range keysOf(m, m.References, m.Grains) {
				if !followed[k.entity] {
					followed[k.entity], entities = true, append(entities, k.entity)
				}
				ways[k.entity] = append(ways[k.entity], k)
			}
		}
		for _, entity := range entities {
			for _, grain := range j.grains[entity] {
				p.reach(ways[entity], grain, depth)
			}
		}
	}
	return p
}

func (p *paths) reach(ways []key, grain key, depth int) {
	switch known := p.steps[grain.model]; {
	case len(ways[0].parts) != len(grain.parts):
	case known == nil:
		p.steps[grain.model], p.nearest = &step{ways[0], grain, depth, len(ways) > 1}, append(p.nearest, grain.model)
	case known.depth == depth && !twins(known.from, ways[0]):
		known.ambiguous = true
	}
}

// twins reports whether two keys are both grains of one model, and so name the same row.
func twins(a, b key) bool {
	grains := keysOf(a.model, a.model.Grains)
	return a.model == b.model && slices.ContainsFunc(grains, a.same) && slices.ContainsFunc(grains, b.same)
}
