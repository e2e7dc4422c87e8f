package model

import (
	"fmt"
	"strings"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/relation"
)

// Set is linked models.
type Set struct {
	order  []*Model
	byName map[relation.Name]*Model
}

// NewSet makes a set of models that have distinct names and are in the order of [Set.All].
func NewSet(models []*Model) *Set {
	byName := make(map[relation.Name]*Model, len(models))
	for _, m := range models {
		byName[m.Name] = m
	}
	return &Set{models, byName}
}

// All gives every model, each after its Parents and AuditReads.
func (s *Set) All() []*Model { return s.order }

// Get gives the model of that name, or nil.
func (s *Set) Get(name relation.Name) *Model { return s.byName[name] }

// Find gives the model that a user means by a name.
func (s *Set) Find(text string) (*Model, error) { return Find(s.order, text) }

// Find gives the model that a user means by a name: in any case unless two models differ only so, with or without
// quotes and the default catalog. The models need not be linked.
func Find(models []*Model, text string) (*Model, error) {
	name, err := relation.Parse(strings.ReplaceAll(text, "`", `"`))
	if err != nil {
		return nil, err
	}
	var similar []*Model
	for _, m := range models {
		wanted := name
		if strings.EqualFold(wanted.Catalog, m.Target.Catalog) {
			wanted.Catalog = ""
		}
		if m.Name == wanted {
			return m, nil
		}
		if equalFold(m.Name, wanted) {
			similar = append(similar, m)
		}
	}
	if len(similar) == 1 {
		return similar[0], nil
	}
	return nil, notFound(models, text)
}

func equalFold(a, b relation.Name) bool {
	return strings.EqualFold(a.Table, b.Table) && strings.EqualFold(a.Schema, b.Schema) && strings.EqualFold(a.Catalog, b.Catalog)
}

func notFound(models []*Model, text string) error {
	names := make([]string, len(models))
	for i, m := range models {
		names[i] = m.Name.String()
	}
	if near := diag.Nearest(text, names); near != "" {
		return fmt.Errorf("there is no model %s: did you mean %s?", text, near)
	}
	return fmt.Errorf("there is no model %s", text)
}
