package macro

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
)

// surrogateKey is @GENERATE_SURROGATE_KEY(columns..., hash_function := 'MD5'). Keys are stored and joined on, so the
// hashed text is exactly SQLMesh's.
func (x *Expander) surrogateKey(call *ast.Node, env *binding) *ast.Node {
	hash := "MD5"
	var parts []*ast.Node
	for _, arg := range x.operands(call.Kids, env) {
		if name, value := Named(arg); name == "hash_function" {
			hash = x.functionName(value)
		} else {
			parts = append(parts, ast.NewString("|"), x.snippet("COALESCE(CAST(@a AS TEXT), '_sqlmesh_surrogate_key_null_')", arg))
		}
	}
	if len(parts) == 0 {
		x.fail(call, "@%s needs at least one column", call.Text)
	}
	return x.snippet(hash+"(@a)", ast.NewCall("CONCAT", parts[1:]...))
}

func (x *Expander) functionName(arg *ast.Node) string {
	name := x.text(arg)
	if word, _ := placeholder(name); word != name || name == "" || name[0] <= '9' {
		x.fail(arg, "%q is not the name of a function", name)
	}
	return strings.ToUpper(name)
}

// safeSum is @SAFE_ADD and @SAFE_SUB: NULL counts as zero, unless all operands are NULL.
func (x *Expander) safeSum(call *ast.Node, env *binding) *ast.Node {
	var missing, terms []*ast.Node
	for _, operand := range x.operands(call.Kids, env) {
		missing = append(missing, x.snippet("@a IS NULL", operand))
		terms = append(terms, x.snippet("COALESCE(@a, 0)", operand))
	}
	if len(terms) == 0 {
		x.fail(call, "@%s needs operands", call.Text)
	}
	op := "+"
	if strings.EqualFold(call.Text, "SAFE_SUB") {
		op = "-"
	}
	return x.snippet("CASE WHEN @a THEN NULL ELSE @b END", ast.Chain("AND", missing...), ast.Chain(op, terms...))
}

// safeDivide is @SAFE_DIV(numerator, denominator).
func (x *Expander) safeDivide(call *ast.Node, env *binding) *ast.Node {
	args := x.signature(call, env, 2, "numerator", "denominator")
	return x.snippet("@a / NULLIF(@b, 0)", args["numerator"], args["denominator"])
}

// haversine is @HAVERSINE_DISTANCE(lat1, lon1, lat2, lon2, unit).
func (x *Expander) haversine(call *ast.Node, env *binding) *ast.Node {
	args := x.signature(call, env, 4, "lat1", "lon1", "lat2", "lon2", "unit")
	perMile := "1.0"
	if x.option(args["unit"], "mi", "km") == "km" {
		perMile = "1.60934"
	}
	const miles = "7922 * ASIN(SQRT(POWER(SIN(RADIANS((@c - @a) / 2)), 2) + " +
		"COS(RADIANS(@a)) * COS(RADIANS(@c)) * POWER(SIN(RADIANS((@d - @b) / 2)), 2)))"
	return x.snippet(miles+" * @e", args["lat1"], args["lon1"], args["lat2"], args["lon2"], number(perMile))
}

// pivot is @PIVOT(column, values, ...): one aggregate for each value.
func (x *Expander) pivot(call *ast.Node, env *binding) *ast.Node {
	args := x.signature(call, env, 2,
		"column", "values", "alias", "agg", "cmp", "prefix", "suffix", "then_value", "else_value", "quote", "distinct")
	comparison := x.option(args["cmp"], "=", "<>", "!=", "<", "<=", ">", ">=", "like", "ilike", "not like", "not ilike")
	aggregate := x.functionName(cmp.Or(args["agg"], ast.NewString("SUM")))
	var flags ast.Flags
	if x.flag(args["distinct"], false) {
		flags = ast.DistinctArgs
	}
	columns := slices.Clone(args["values"].Items())
	for i, value := range columns {
		cell := x.snippet("CASE WHEN @a "+comparison+" @b THEN @c ELSE @d END",
			args["column"], value, cmp.Or(args["then_value"], ast.NewInt(1)), cmp.Or(args["else_value"], ast.NewInt(0)))
		columns[i] = ast.NewCall(aggregate, cell).WithFlags(flags)
		if x.flag(args["alias"], true) {
			name := x.text(args["prefix"]) + x.text(value) + x.text(args["suffix"])
			columns[i] = ast.NewAlias(columns[i], ident(name, x.flag(args["quote"], true)))
		}
	}
	return several(columns)
}

func ident(name string, quoted bool) *ast.Node {
	if quoted {
		return ast.NewQuoted(name)
	}
	return ast.NewIdent(name)
}
