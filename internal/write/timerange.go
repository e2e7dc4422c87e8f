package write

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/interval"
	"github.com/weftsql/weft/internal/relation"
)

// replaceRange deletes first, so that a model that reads itself does not see the rows that it replaces.
func (l *load) replaceRange(ctx context.Context) error {
	filter, err := l.timeFilter(l.stored(), l.Scope.Range)
	if err != nil {
		return err
	}
	var statements []string
	if !l.empty {
		statements = append(statements, "DELETE FROM "+l.target+" WHERE "+filter)
	}
	return l.Session.Script(ctx, append(statements, l.insert(l.target, l.rows()+" WHERE "+filter))...)
}

const dateFormat, timestampFormat = "%Y-%m-%d", "%Y-%m-%d %H:%M:%S"

// timeFilter is the condition on the time column for the rows of a range. A column that is coarser than the range
// matches every value that the range touches.
func (l *load) timeFilter(columns []relation.Column, r interval.Range) (string, error) {
	column, found := l.find(columns, l.kind.TimeColumn)
	if !found && typed(columns) {
		return "", l.Model.Errorf(l.Model.NameSpan, "%s has no column %s, which is its time_column", l.Model.Name, l.kind.TimeColumn)
	}
	name := l.engine.QuoteColumn(l.kind.TimeColumn)
	switch typ := engine.ParseType(column.Type); {
	case typ.HasTimeOfDay():
		return within(name, r, func(t interval.Time) string { return timestampLiteral(t, typ) }), nil
	case typ.Family == engine.Date:
		return within(name, widen(r, dateFormat), dateLiteral), nil
	case column.Type == "" && l.kind.TimeFormat == "" && r != widen(r, dateFormat): // a rehearsal
		return l.formattedFilter(name, engine.Text, timestampFormat, r)
	case column.Type == "" || typ.Family != engine.OtherFamily:
		return l.formattedFilter(name, cmp.Or(typ.Family, engine.Text), cmp.Or(l.kind.TimeFormat, dateFormat), r)
	}
	return "", l.Model.Errorf(l.Model.NameSpan, "the time_column %s has the type %s", column.Name, column.Type).
		WithHint("make it a date, a timestamp, or text or an integer with a format")
}

// formattedFilter is timeFilter for text and numbers.
func (l *load) formattedFilter(name string, family engine.Family, format string, r interval.Range) (string, error) {
	r = widen(r, format)
	write := func(t interval.Time) string { return l.engine.Literal(interval.Strftime(t, format)) }
	value := name
	if family != engine.Text {
		sample := interval.Strftime(r.Start, format)
		if strings.Trim(sample, "-0123456789") != "" || strings.LastIndexByte(sample, '-') > 0 {
			return "", l.Model.Errorf(l.Model.NameSpan, "the time_column %s is a number, but its format is %s", l.kind.TimeColumn, format).
				WithHint("state the format, as in time_column (%s, '%%Y%%m%%d')", l.kind.TimeColumn)
		}
		write = func(t interval.Time) string { return interval.Strftime(t, format) }
		value = "LPAD(CONCAT(" + name + ", ''), " + strconv.Itoa(len(sample)) + ", '0')" // a number has lost its leading zero
	}
	if sorts(format) {
		return within(name, r, write), nil
	}
	parsed, err := l.spell.ParseTime(value, format)
	if err != nil {
		return "", l.Model.Errorf(l.Model.NameSpan, "the format of the time_column %s: %v", l.kind.TimeColumn, err)
	}
	return within(parsed, r, func(t interval.Time) string { return timestampLiteral(t, engine.Type{}) }), nil
}

func within(value string, r interval.Range, write func(interval.Time) string) string {
	filter := value + " >= " + write(r.Start)
	if r.End < interval.Forever {
		filter += " AND " + value + " < " + write(r.End)
	}
	return filter
}

func dateLiteral(t interval.Time) string { return "DATE '" + interval.Strftime(t, dateFormat) + "'" }

func timestampLiteral(t interval.Time, as engine.Type) string {
	text := t.Std().Format("2006-01-02 15:04:05.999999")
	if as.Family == engine.ZonedTimestamp {
		return "TIMESTAMP WITH TIME ZONE '" + text + "+00'"
	}
	return "TIMESTAMP '" + text + "'"
}
