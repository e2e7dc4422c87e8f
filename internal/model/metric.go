package model

import (
	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// Metric is a named aggregation of models' columns, or a formula of other metrics.
type Metric struct {
	Name       string // in lower case
	Expression *ast.Node
	Dialect    *dialect.Dialect
	File       diag.File
	Span       ast.Span // of its block
}

// Errorf reports a fault in the metric's definition.
func (m *Metric) Errorf(format string, args ...any) *diag.Error {
	err := m.File.Errorf(int(m.Span.Start), int(m.Span.End), format, args...)
	err.Message = "metric " + m.Name + ": " + err.Message
	return err
}
