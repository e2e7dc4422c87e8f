package seed

import "strings"

// convention is one way in which people spell values. Those of a family compete: 1,234 and 01/02/2024 have two readings.
type convention int

const (
	decimalPoint convention = iota
	decimalComma
	dayFirst
	monthFirst
	yearFirst // 24-01-31
	truthWord
)

func (c convention) isNumber() bool { return c <= decimalComma }
func (c convention) isDate() bool   { return c >= dayFirst && c <= yearFirst }

// verdict is what a convention makes of a cell.
type verdict int

const (
	invalid verdict = iota
	valid
	universal // valid, and the same under every convention of the family
)

// reading is a convention that every cell of a column has fitted so far, and what it has seen of their range.
type reading struct {
	convention
	numbers numberRange
	moments momentRange
}

// convert appends a cell's canonical spelling.
func (r *reading) convert(out []byte, cell string, c class) ([]byte, verdict) {
	switch {
	case r.isNumber():
		return appendNumber(out, cell, r.convention, c)
	case r.isDate():
		return appendMoment(out, cell, r.convention, c)
	}
	return appendBoolean(out, cell, c)
}

// note takes in a canonical spelling, from which the column's type is inferred.
func (r *reading) note(canonical []byte) {
	if r.isNumber() {
		r.numbers.note(canonical)
	} else if r.isDate() {
		r.moments.note(canonical)
	}
}

func (r *reading) inferType() string {
	switch {
	case r.isNumber():
		return r.numbers.typeName()
	case r.isDate():
		return r.moments.typeName()
	}
	return "BOOLEAN"
}

// conventionsOf lists how a class may be spelled. Spreadsheets that write decimal commas separate with semicolons, so
// in other files "1,2" is a list unless it is declared a number, and 1.234 is never a whole number.
func conventionsOf(c class, delimiter string) []convention {
	switch {
	case c == inferred && delimiter == ",":
		return []convention{decimalPoint, dayFirst, monthFirst, truthWord}
	case c == inferred:
		return []convention{decimalPoint, decimalComma, dayFirst, monthFirst, truthWord}
	case c == boolean:
		return []convention{truthWord}
	case c == integer && delimiter != ";":
		return []convention{decimalPoint}
	case c == integer || c == decimal:
		return []convention{decimalPoint, decimalComma}
	case c >= date:
		return []convention{dayFirst, monthFirst, yearFirst}
	}
	return nil
}

func appendBoolean(out []byte, cell string, c class) ([]byte, verdict) {
	for _, word := range []string{"true", "false"} {
		if strings.EqualFold(cell, word) {
			return append(out, word...), valid
		}
	}
	if c == inferred {
		return out, invalid
	}
	switch strings.ToLower(cell) {
	case "t", "yes", "y", "on", "1", "1.0":
		return append(out, "true"...), valid
	case "f", "no", "n", "off", "0", "0.0":
		return append(out, "false"...), valid
	}
	return out, invalid
}

// isNullWord has pandas' words for a missing value, and the one of database dumps.
func isNullWord(cell string) bool {
	switch cell {
	case "NA", "N/A", "n/a", "#N/A", "#N/A N/A", "#NA", "<NA>", "NULL", "null", "Null", "None", `\N`,
		"NaN", "nan", "-NaN", "-nan", "NaT", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN":
		return true
	}
	return false
}
