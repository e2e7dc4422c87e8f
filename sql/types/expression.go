package types

import (
	"strings"

	"github.com/weftsql/weft/sql/ast"
)

// Of gives the type of an expression in DuckDB's SQL, whose columns are nodes of the tree. Of a type it gives itself.
func (in *Inference) Of(n *ast.Node) *ast.Node {
	typ, seen := in.types[n]
	if !seen {
		in.types[n] = nil
		typ = in.expression(n)
		in.types[n] = typ
	}
	return typ
}

func (in *Inference) expression(n *ast.Node) *ast.Node {
	switch n.Kind {
	case ast.Type:
		return n
	case ast.Cast, ast.TypedLiteral:
		return n.Child(ast.Type)
	case ast.Column:
		return in.referred(in.Ref(n))
	case ast.Select:
		if items := n.KidsOf(ast.Projections); len(items) == 1 {
			return in.Of(items[0])
		}
	case ast.Subquery, ast.Paren, ast.Alias, ast.Else, ast.Ordered:
		return in.Of(n.Kids[0])
	case ast.When, ast.Lambda:
		return in.Of(n.Last())
	case ast.Case:
		if n.Kids[0].Kind != ast.When {
			return in.common(n.Kids[1:])
		}
		return in.common(n.Kids)
	case ast.Unary:
		if n.Text != "NOT" {
			return in.Of(n.Kids[0])
		}
		return named("BOOLEAN")
	case ast.Binary:
		return in.binary(n)
	case ast.Call, ast.Niladic:
		return in.call(n)
	case ast.Array, ast.Struct, ast.Map, ast.Index, ast.Field:
		return in.nested(n)
	}
	return fixed(n)
}

// fixed gives the type of a node whose operands have no say in it.
func fixed(n *ast.Node) *ast.Node {
	switch n.Kind {
	case ast.Null:
		return named("NULL")
	case ast.String:
		return named("VARCHAR")
	case ast.Interval:
		return named("INTERVAL")
	case ast.Bool, ast.Postfix, ast.Between, ast.In, ast.Exists:
		return named("BOOLEAN")
	case ast.Number:
		switch {
		case strings.ContainsAny(n.Text, "eE"):
			return named("DOUBLE")
		case strings.Contains(n.Text, "."):
			return named("DECIMAL")
		case len(n.Text) > 9:
			return named("BIGINT")
		}
		return named("INTEGER")
	}
	return nil
}

func (in *Inference) common(values []*ast.Node) *ast.Node {
	typ := named("NULL")
	for _, value := range values {
		typ = unify(typ, in.Of(value))
	}
	return typ
}

func (in *Inference) nested(n *ast.Node) *ast.Node {
	switch n.Kind {
	case ast.Array:
		if len(n.Kids) > 0 && is(in.Of(n.Kids[0]), Struct) {
			return listOf(in.Of(n.Kids[0]))
		}
		return listOf(in.common(n.Kids))
	case ast.Map:
		return named("MAP")
	case ast.Struct:
		fields := make([]*ast.Node, len(n.Kids))
		for i, pair := range n.Kids {
			if pair.Kind != ast.Pair {
				return nil
			}
			fields[i] = ast.New(ast.ColumnDef, "", ast.NewIdent(pair.Kids[0].Text), in.Of(pair.Last()))
		}
		return ast.New(ast.Type, "STRUCT", fields...)
	}
	switch whole := in.Of(n.Kids[0]); {
	case n.Last().Kind == ast.Slice, is(whole, Text):
		return whole
	case is(whole, List):
		return elementOf(whole)
	case is(whole, Map) && len(whole.Kids) == 2:
		return whole.Last()
	default:
		return fieldOf(whole, n.Last().Text)
	}
}

func (in *Inference) binary(n *ast.Node) *ast.Node {
	switch n.Text {
	case "->":
		return named("JSON")
	case "->>":
		return named("VARCHAR")
	case "^", "**":
		return named("DOUBLE")
	case "COLLATE", "ESCAPE", "&", "|", "<<", ">>":
		return in.Of(n.Kids[0])
	case "AT TIME ZONE":
		return rezoned(in.Of(n.Kids[0]))
	case "||":
		return concatenated(in.Of(n.Kids[0]), in.Of(n.Kids[1]))
	case "+", "-", "*", "/", "//", "%":
		return arithmetic(n.Text, in.Of(n.Kids[0]), in.Of(n.Kids[1]))
	case "AND", "OR", "=", "==", "<>", "!=", "<", "<=", ">", ">=":
		return named("BOOLEAN")
	}
	if n.HasWord("LIKE") || n.HasWord("ILIKE") || n.HasWord("IS") {
		return named("BOOLEAN")
	}
	return nil
}

func rezoned(typ *ast.Node) *ast.Node {
	switch FamilyOf(typ) {
	case Zoned:
		return named("TIMESTAMP")
	case Timestamp:
		return named("TIMESTAMPTZ")
	}
	return nil
}

func concatenated(a, b *ast.Node) *ast.Node {
	switch {
	case is(a, List|Blob):
		return a
	case is(b, List|Blob):
		return b
	case a == nil && b == nil:
		return nil
	}
	return named("VARCHAR")
}

func arithmetic(operator string, a, b *ast.Node) *ast.Node {
	x, y := FamilyOf(a), FamilyOf(b)
	switch both := x | y; {
	case both&^(Number|Null|Unknown) == 0:
		if operator == "/" || operator == "//" && both&Decimal != 0 {
			return named("DOUBLE")
		}
		if both&Decimal != 0 && both&(Float|Unknown) == 0 {
			return named("DECIMAL")
		}
		return unify(a, b)
	case both == Date:
		return named("BIGINT")
	case both == Date|Int:
		return named("DATE")
	case both == Date|Interval, both == Date|Time:
		return named("TIMESTAMP")
	case both&^Moment == 0, both&^(Interval|Number) == 0:
		return named("INTERVAL")
	case y == Interval && x&(Moment|Time) != 0:
		return a
	case x == Interval && y&(Moment|Time) != 0:
		return b
	}
	return nil
}
