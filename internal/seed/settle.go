package seed

import (
	"strings"

	"github.com/weftsql/weft/internal/diag"
)

// settle gives each column one reading and a type. A column whose own cells leave doubt follows the file's others.
func (t *Table) settle() error {
	var proven []convention
	for _, c := range t.columns {
		// A column that never had a choice, or holds only whole numbers, proves nothing.
		if len(c.readings) == 1 && (c.class == decimal || c.readings[0].isDate() || c.readings[0].numbers.scale > 0) {
			proven = append(proven, c.readings[0].convention)
		}
	}
	var errs []error
	for i := range t.columns {
		c := &t.columns[i]
		if !c.isSettled() && !c.choose(proven...) && (!t.isPlainDecimal(c) || !c.choose(decimalPoint)) {
			errs = append(errs, t.ambiguity(c))
		}
		if c.class == inferred {
			c.inferType()
		}
	}
	return diag.Join(errs...)
}

// isPlainDecimal reports whether 1.234 means what it does in SQL. Only a spreadsheet's semicolons cast doubt on that.
func (t *Table) isPlainDecimal(c *column) bool {
	return !strings.Contains(c.unclear.text, ",") && (t.delimiter != ";" || !t.guessed)
}

func (t *Table) ambiguity(c *column) error {
	values := make([]string, len(c.readings))
	for i, r := range c.readings {
		value, _ := r.convert(nil, c.unclear.text, c.class)
		values[i] = string(value)
	}
	fault := t.file.errorf(c.unclear.line, "%q in column %s is ambiguous: it could be %s", c.unclear.text, c.Name, strings.Join(values, " or "))
	switch {
	case c.readings[0].isDate():
		return fault.WithHint("write dates as YYYY-MM-DD, or declare the column as TEXT")
	case strings.Contains(c.unclear.text, ","):
		return fault.WithHint("write numbers with a decimal point and no thousands separator, or declare the column as TEXT")
	}
	return fault.WithHint("take out thousands separators; if the point is a decimal point, set delimiter = ';' in csv_settings")
}

// misfit explains a cell that its declared type cannot hold.
func (t *Table) misfit(c *column, cell cellAt) error {
	for _, how := range conventionsOf(c.class, t.delimiter) {
		alone := reading{convention: how}
		if _, result := alone.convert(nil, strings.TrimSpace(cell.text), c.class); result != invalid {
			return t.file.errorf(cell.line, "%.80q in column %s is spelled unlike the rows above it", cell.text, c.Name).
				WithHint("write dates as YYYY-MM-DD, and numbers with a decimal point and no thousands separator")
		}
	}
	return t.file.errorf(cell.line, "%.80q in column %s is not a valid %s", cell.text, c.Name, c.Type).
		WithHint("correct it, declare another type, or list it under na_values in csv_settings if it means NULL")
}
