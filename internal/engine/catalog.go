package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/relation"
)

// RelationType is what a relation is, in the words of CREATE and DROP.
type RelationType string

// The types of relation.
const (
	Table            RelationType = "TABLE"
	PlainView        RelationType = "VIEW"
	MaterializedView RelationType = "MATERIALIZED VIEW"
)

// CreateSchemas makes those of the schemas that are missing. Other processes may do the same at once.
func (s *Session) CreateSchemas(ctx context.Context, schemas []relation.Name) error {
	if len(schemas) == 0 {
		return nil
	}
	e := s.engine
	e.schemas.Lock()
	defer e.schemas.Unlock()
	// Looking first spares a user who may not create schemas, and was given them.
	exists := map[relation.Name]bool{}
	err := s.Query(ctx, e.driver.ListSchemas(e.schemaList(schemas)), nil, func(scan func(...any) error) error {
		var name relation.Name
		err := scan(&name.Catalog, &name.Schema)
		exists[e.Fold(name)] = true
		return err
	})
	if err != nil {
		return err
	}
	var statements []string
	for _, schema := range schemas {
		if key := e.Fold(schema); !exists[key] && schema.Schema != "" {
			exists[key] = true
			statements = append(statements, e.driver.CreateSchema(e.Quote(schema)))
		}
	}
	return s.Script(ctx, statements...)
}

// DropSchemaIfEmpty drops a schema that holds nothing. It must be called outside a transaction.
func (s *Session) DropSchemaIfEmpty(ctx context.Context, schema relation.Name) error {
	if s.engine.IsRehearsal() {
		return nil
	}
	return s.engine.driver.DropEmptySchema(ctx, s, schema)
}

// DropEmptySchema relies on the engine to refuse a schema that is not empty.
func (Standard) DropEmptySchema(ctx context.Context, s *Session, schema relation.Name) error {
	_, err := s.Exec(ctx, "DROP SCHEMA IF EXISTS "+s.engine.Quote(schema))
	if s.engine.Fault(err) == InUse {
		return nil
	}
	return err
}

// Relations lists the tables and views of the schemas, in one round trip. The keys are folded.
func (s *Session) Relations(ctx context.Context, schemas []relation.Name) (map[relation.Name]RelationType, error) {
	e, found := s.engine, map[relation.Name]RelationType{}
	if len(schemas) == 0 {
		return found, nil
	}
	wanted := make(map[relation.Name]bool, len(schemas))
	for _, schema := range schemas {
		wanted[e.Fold(relation.Name{Catalog: schema.Catalog, Schema: schema.Schema})] = true
	}
	err := s.Query(ctx, e.driver.ListRelations(e.schemaList(schemas)), nil, func(scan func(...any) error) error {
		var name relation.Name
		var what RelationType
		err := scan(&name.Catalog, &name.Schema, &name.Table, &what)
		if name = e.Fold(name); wanted[relation.Name{Catalog: name.Catalog, Schema: name.Schema}] {
			found[name] = what
		}
		return err
	})
	return found, err
}

func (e *Engine) schemaList(schemas []relation.Name) string {
	names := make([]string, len(schemas))
	for i, schema := range schemas {
		names[i] = e.Literal(e.Fold(schema).Schema)
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

// Columns gives the columns of a table or view, with types spelled as Describe spells them.
func (s *Session) Columns(ctx context.Context, name relation.Name) ([]relation.Column, error) {
	return s.Describe(ctx, "SELECT * FROM "+s.engine.Quote(name))
}

// Describe gives the columns of a query without running it.
func (s *Session) Describe(ctx context.Context, query string) ([]relation.Column, error) {
	if s.engine.IsRehearsal() {
		return nil, nil
	}
	return s.engine.driver.Describe(ctx, s, query)
}
