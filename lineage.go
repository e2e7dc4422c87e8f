package weft

import (
	"github.com/weftsql/weft/internal/dag"
	"github.com/weftsql/weft/internal/trace"
)

// Lineage traces a model or a source table through the project's files, or its column unless that is "".
func (p *Project) Lineage(name, column string) (*trace.Lineage, error) {
	models, err := p.Models()
	if err != nil {
		return nil, err
	}
	return trace.Of(models, name, column)
}

// Graph lists the models that the selector expressions name, parents first. Without any it lists all models, and the
// tables that they read.
func (p *Project) Graph(expressions []string) ([]dag.Node, error) {
	models, err := p.Models()
	if err != nil {
		return nil, err
	}
	selected, err := p.Select(expressions)
	if err != nil {
		return nil, err
	}
	return dag.Of(models, selected), nil
}
