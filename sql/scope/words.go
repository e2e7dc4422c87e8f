package scope

import "strings"

// Words that some engine takes where a column could stand. One list serves all dialects: a word too many only leaves
// an error to the engine.
const (
	pseudoColumns = " rowid rownum level oid ctid xmin xmax cmin cmax tableoid nextval currval insertxid deletexid" +
		" user sysdate input__file__name block__offset__inside__file default "
	dateParts = " millennium century decade year quarter month week day hour minute second millisecond microsecond" +
		" nanosecond date time epoch dayofweek dayofyear dayofmonth weekday isoweek isoyear dow doy monday tuesday" +
		" wednesday thursday friday saturday sunday y yy yyyy q qq m mm mon w wk ww d dd dy dw h hh mi n s ss ms us ns "
)

func isPseudoColumn(word string) bool {
	word = strings.ToLower(word)
	return strings.HasPrefix(word, "_") || strings.HasPrefix(word, "current_") || strings.HasPrefix(word, "connect_by_") ||
		strings.Contains(word, "$") || strings.Contains(pseudoColumns, " "+word+" ")
}

func isDatePart(word string) bool {
	word = strings.ToLower(word)
	return strings.Contains(dateParts, " "+word+" ") || strings.Contains(dateParts, " "+strings.TrimSuffix(word, "s")+" ")
}
