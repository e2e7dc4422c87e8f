package unittest

import (
	"context"
	"maps"
	"slices"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/ast"
)

// compileProgram prepares the test of a model whose rows come from Python. That sends queries of its own, so its
// inputs are temporary tables, and the checks get their query only once it has run.
func (c *compiler) compileProgram(given map[relation.Name]*fixture) (*program, error) {
	p := &program{}
	for _, name := range slices.Concat(c.model.Parents, c.model.Sources) {
		if given[name] == nil {
			return nil, c.missingInput(name)
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(given), relation.Compare) {
		if !reads(c.model, name) {
			continue
		}
		sql, err := c.inputSQL(name, given[name])
		if err != nil {
			return nil, err
		}
		p.inputs = append(p.inputs, input{name, sql})
	}
	for _, output := range c.outputs {
		check, err := c.check(ast.NewSelect([]*ast.Node{ast.NewInt(1)}, nil), output, nil)
		if err != nil {
			return nil, err
		}
		p.checks = append(p.checks, check)
	}
	p.produce = func(ctx context.Context, s *engine.Session) error { return c.produce(ctx, s, p) }
	return p, nil
}

func (c *compiler) produce(ctx context.Context, s *engine.Session, p *program) error {
	for _, in := range p.inputs {
		spell := s.Engine().Spelling()
		table := spell.Temporary(s.Engine().Quote(alias(in.name)))
		if err := s.Script(ctx, spell.DropTemporary(table), "CREATE TEMPORARY TABLE "+table+" AS "+in.sql); err != nil {
			return err
		}
	}
	c.scope.This, c.scope.Connection = alias(c.model.Name), &model.Connection{Context: ctx, Session: s, Locate: alias}
	query, err := c.model.Program(c.scope, c.models.Get)
	for i := range p.checks {
		p.checks[i].sql = query
	}
	return err
}
