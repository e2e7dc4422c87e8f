package unittest

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/event"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// canon is values in a form in which equal ones are the same, but for floats, which may differ by rounding.
type canon struct {
	exact  []byte
	floats []float
}

type float struct{ value, slack float64 }

func (c *canon) matches(actual *canon) bool {
	return string(c.exact) == string(actual.exact) && slices.EqualFunc(c.floats, actual.floats, func(want, got float) bool {
		return math.Abs(want.value-got.value) <= want.slack
	})
}

// add reads a value as the type of the result's column. It never rounds it to fit: 1.5 is no integer.
func (c *canon) add(d datum, typ *ast.Node) {
	switch name := typeName(typ); {
	case d.kind == null:
		c.exact = append(c.exact, '~')
	case d.kind == object && name == "STRUCT" && fitsStruct(d, typ):
		for _, field := range typ.Kids {
			c.add(d.field(field.Kids[0].Text), field.Child(ast.Type))
		}
		c.exact = append(c.exact, '}')
	case d.kind >= list:
		c.addItems(d, typ)
	case isJSON(typ) && (d.kind == number || d.kind == boolean):
		c.exact = append(c.exact, '#')
		c.addScalar(d.json(), engine.Type{Family: engine.Decimal})
	default:
		c.addScalar(d.text, engine.ParseType(name))
	}
}

func (c *canon) addItems(d datum, typ *ast.Node) {
	if isNested(typ) {
		typ = elementType(typ)
	}
	c.exact = append(c.exact, '[', byte(d.kind))
	order := make([]int, len(d.items))
	for i := range order {
		order[i] = i
	}
	if d.kind == object {
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(d.keys[a], d.keys[b]) })
	}
	for _, i := range order {
		if d.kind == object {
			c.exact = strconv.AppendQuote(c.exact, d.keys[i])
		}
		c.add(d.items[i], typ)
	}
	c.exact = append(c.exact, ']')
}

func (c *canon) addScalar(written string, typ engine.Type) {
	switch {
	case typ.Family == engine.Integer, typ.Family == engine.Decimal:
		if exact, ok := new(big.Rat).SetString(written); ok {
			written = exact.RatString()
		}
	case typ.Family == engine.Float:
		value, err := strconv.ParseFloat(written, 64)
		if err == nil && !math.IsNaN(value) && !math.IsInf(value, 0) {
			c.floats, c.exact = append(c.floats, float{value, slack(written, value, typ.Size)}), append(c.exact, 'f')
			return
		} else if err == nil {
			written = strconv.FormatFloat(value, 'g', -1, 64)
		}
	case typ.Family == engine.Date, typ.HasTimeOfDay():
		if t, layout := parseMoment(written); layout != "" {
			written = t.UTC().Format(time.RFC3339Nano)
		}
	case strings.HasPrefix(typ.Name, "TIME"):
		if t, layout := parseMoment("2000-01-01 " + written); layout != "" {
			written = t.UTC().Format(time.RFC3339Nano)
		}
	case kindOf(typ.Name) == boolean:
		if truth, err := strconv.ParseBool(written); err == nil {
			written = strconv.FormatBool(truth)
		}
	case typ.Name == "UUID":
		written = strings.ToLower(written)
	}
	c.exact = strconv.AppendQuote(c.exact, written)
}

// slack is how far a float may be from what is written: by the noise of its arithmetic, or by the digits that were
// left off a fraction, as long as five digits agree.
func slack(written string, value float64, bits int) float64 {
	const fiveDigits, doubleNoise, singleNoise = 1e-5, 1e-14, 1e-6
	size := math.Abs(value)
	noise := doubleNoise * size
	if bits == 32 {
		noise = singleNoise * size
	}
	if value == 0 {
		return doubleNoise
	}
	_, fraction, _ := strings.Cut(written, ".")
	if strings.Trim(fraction, "0") == "" || strings.ContainsAny(fraction, "eE") {
		return noise
	}
	return noise + min(math.Pow10(-len(fraction)), fiveDigits*size)
}

// row is the compared columns of one row.
type row struct {
	canon
	cells   []datum
	matched bool
}

// comparison is the expected and the actual rows, over the same columns.
type comparison struct {
	names     []string
	types     []*ast.Node
	want, got []*row
}

func newComparison(f *fixture, expected, actual table, d *dialect.Dialect) (*comparison, error) {
	positions, sources := indexOf(actual.names()), slices.Repeat([]int{-1}, len(actual.columns))
	for i, column := range expected.columns {
		at := positions.find(column.Name)
		if at < 0 {
			return nil, f.errorAt(column.Name).KeyErrorf("the result has no column %s", column.Name).
				WithHint("its columns are %s", strings.Join(actual.names(), ", ")).Suggest(column.Name, actual.names())
		}
		sources[at] = i
	}
	c := &comparison{}
	var wanted, gotten []int
	for i, column := range actual.columns {
		if sources[i] >= 0 || !f.partial || len(expected.rows) == 0 {
			c.names, c.types = append(c.names, column.Name), append(c.types, parseType(column.Type, d))
			wanted, gotten = append(wanted, sources[i]), append(gotten, i)
		}
	}
	c.want, c.got = c.rows(expected, wanted), c.rows(actual, gotten)
	return c, nil
}

func (c *comparison) rows(t table, columns []int) []*row {
	rows := make([]*row, len(t.rows))
	for r := range rows {
		rows[r] = &row{cells: make([]datum, len(columns))}
		for i, column := range columns {
			d := t.cell(r, column)
			if isJSON(c.types[i]) || isNested(c.types[i]) {
				d = d.fromJSON()
			}
			rows[r].cells[i] = d
			rows[r].add(d, c.types[i])
		}
	}
	return rows
}

// difference gives nil if the rows agree.
func (c *comparison) difference(ordered bool) *event.Difference {
	missing, unexpected := unmatched(c.want, c.got)
	onlyOrder := ordered && len(missing)+len(unexpected) == 0
	for i := 0; onlyOrder && i < len(c.want); i++ {
		if !c.want[i].matches(&c.got[i].canon) {
			missing, unexpected = append(missing, c.want[i]), append(unexpected, c.got[i])
		}
	}
	if len(missing)+len(unexpected) == 0 {
		return nil
	}
	difference := &event.Difference{Columns: c.names, Missing: shown(missing), Unexpected: shown(unexpected), OnlyOrder: onlyOrder}
	for i := 0; len(missing) == len(unexpected) && i < len(c.names); i++ {
		if left, _ := unmatched(c.column(missing, i), c.column(unexpected, i)); len(left) > 0 {
			difference.Differing = append(difference.Differing, c.names[i])
		}
	}
	return difference
}

func (c *comparison) column(rows []*row, i int) []*row {
	narrow := make([]*row, len(rows))
	for r, wide := range rows {
		narrow[r] = &row{}
		narrow[r].add(wide.cells[i], c.types[i])
	}
	return narrow
}

// unmatched pairs the rows off, and gives those that are left over. Sorted by their floats, rows with the same exact
// part nearly always pair at the first try.
func unmatched(want, got []*row) (missing, unexpected []*row) {
	byFloats := func(a, b *row) int {
		return slices.CompareFunc(a.floats, b.floats, func(x, y float) int { return cmp.Compare(x.value, y.value) })
	}
	candidates := map[string][]*row{}
	for _, r := range slices.SortedFunc(slices.Values(got), byFloats) {
		candidates[string(r.exact)] = append(candidates[string(r.exact)], r)
	}
	for _, r := range slices.SortedFunc(slices.Values(want), byFloats) {
		similar := candidates[string(r.exact)]
		if i := slices.IndexFunc(similar, func(other *row) bool { return r.matches(&other.canon) }); i >= 0 {
			r.matched, similar[i].matched = true, true
			copy(similar[1:i+1], similar[:i])
			candidates[string(r.exact)] = similar[1:]
		}
	}
	isMatched := func(r *row) bool { return r.matched }
	return slices.DeleteFunc(slices.Clone(want), isMatched), slices.DeleteFunc(slices.Clone(got), isMatched)
}

func shown(rows []*row) [][]*string {
	lines := make([][]*string, len(rows))
	for i, r := range rows {
		for _, d := range r.cells {
			lines[i] = append(lines[i], d.shown())
		}
	}
	return lines
}
