package unittest

import (
	"maps"
	"strings"
	"time"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/interval"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/snapshot"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// readVars makes the scope of the model's macros. A time that the test does not set is on 1970-01-01.
func (c *compiler) readVars(now interval.Time) error {
	c.scope = model.Scope{
		Stage: model.Testing, Range: interval.Range{End: interval.Day.Add(0, 1)}, Environment: snapshot.Production, Variables: map[string]any{},
	}
	if c.gateway != c.project.Gateway {
		maps.Copy(c.scope.Variables, c.gateway.Variables)
	}
	for v := range c.keys.Vars.Children() {
		if err := c.setVar(v, now); err != nil {
			return v.Errorf("%s: %v", v.Key(), err)
		}
	}
	return nil
}

func (c *compiler) setVar(v config.Value, now interval.Time) (err error) {
	switch name := strings.ToLower(v.Key()); name {
	case "start", "start_ds", "start_date", "start_dt", "start_ts":
		c.scope.Range.Start, err = interval.ParseTime(v.Text(), now)
	case "end", "end_ds", "end_date", "end_dt", "end_ts":
		c.scope.Range.End, err = interval.ParseEnd(v.Text(), now)
	case "execution_time", "execution_ds", "execution_date", "execution_dt", "execution_ts", "latest":
		c.scope.ExecutionTime, err = interval.ParseTime(v.Text(), now)
		c.frozen = true
	default:
		c.scope.Variables[name] = v.Plain()
	}
	return err
}

// freeze puts the test's execution time in place of the clock.
func (c *compiler) freeze(tree *ast.Node) *ast.Node {
	if !c.frozen {
		return tree
	}
	const fraction = ".999999"
	now := c.scope.ExecutionTime.Std()
	constant := func(layout, typ string) *ast.Node {
		return ast.NewCast(ast.NewString(now.Format(layout)), newType(typ))
	}
	return ast.Rewrite(tree, func(n *ast.Node) *ast.Node {
		if !readsClock(n, c.dialect) {
			return n
		}
		switch strings.ToUpper(n.Text) {
		case "AGE":
			return n.WithKids(constant(time.DateOnly, "TIMESTAMP"), n.Kids[0])
		case "AGO":
			return ast.NewBinary(constant(time.DateTime+fraction, "TIMESTAMPTZ"), "-", ast.NewCast(n.Kids[0], newType("INTERVAL")))
		case "CURRENT_DATE", "TODAY":
			return constant(time.DateOnly, "DATE")
		case "CURRENT_TIME", "GET_CURRENT_TIME", "LOCALTIME", "CURRENT_LOCALTIME":
			return constant(time.TimeOnly+fraction, "TIME")
		case "LOCALTIMESTAMP", "CURRENT_LOCALTIMESTAMP":
			return constant(time.DateTime+fraction, "TIMESTAMP")
		}
		return constant(time.DateTime+fraction+"Z07", "TIMESTAMPTZ")
	})
}

func readsClock(n *ast.Node, d *dialect.Dialect) bool {
	if n.Kind != ast.Call && n.Kind != ast.Niladic {
		return false
	}
	if strings.EqualFold(n.Text, "AGE") || strings.EqualFold(n.Text, "AGO") {
		return len(n.Kids) == 1
	}
	return d.Function(n.Text).Is(dialect.Clock)
}
