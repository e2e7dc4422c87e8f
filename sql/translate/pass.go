package translate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/translate/internal/rules"
	"github.com/weftsql/weft/sql/types"
)

// pass rewrites one tree to the neutral form or from it, parents first. It is the [rules.Host] of its rules.
type pass struct {
	engine                     // of the dialect that is not the neutral one
	dialect   *dialect.Dialect // likewise
	source    *dialect.Dialect // the SQL that the pass reads
	direction rules.Direction
	toDuckDB  bool // the neutral form is the final one
	rules     rules.Table
	prepare   func(*ast.Node) *ast.Node // brings a node to the shape that the rules know
	types     *types.Inference
	done      map[*ast.Node]*ast.Node
	root      *ast.Node
	spellings map[string]*ast.Node // the root's identifiers by their text in lower case, once needed
	unnamed   int                  // how many subqueries have been given an alias
	helpers   int                  // how many helpers are being computed, one within another
	repeats   int                  // how many expressions have been written twice
	current   *ast.Node            // what an error is about
}

func newPass(root *ast.Node, opts Options, d *dialect.Dialect, direction rules.Direction) *pass {
	p := &pass{engine: engineOf(d.Name), dialect: d, direction: direction, current: root, done: map[*ast.Node]*ast.Node{}}
	if p.rules = rules.Load(p.tables, direction); p.rules == nil {
		p.Refuse("there are no rules for " + d.Name)
	}
	p.root = p.normalizeAll(root)
	p.types, p.current = types.Infer(p.root, opts.From, opts.Catalog), p.root
	return p
}

func (p *pass) run() *ast.Node {
	result := p.Translate(p.root)
	p.checkNesting(result, 0)
	return result
}

// Translate gives a node in the SQL of the other side.
func (p *pass) Translate(n *ast.Node) *ast.Node {
	switch n.Kind {
	case ast.Ident, ast.Name, ast.Column, ast.DatePart, ast.Header, ast.Verbatim:
		return n
	}
	if result, ok := p.done[n]; ok {
		return result
	}
	outer, helpers := p.current, p.helpers
	if rules.IsHelper(n) {
		p.helpers++
		p.checkDepth(p.helpers)
	} else if n.Span != outer.Span || n.Span.End == 0 || outer.Kind >= ast.Select {
		p.current = n
	}
	prepared, repeats := p.prepare(p.normalize(n)), p.repeats
	result := p.rules.Apply(prepared, p)
	if result == nil {
		result = p.withoutRule(prepared)
	} else if p.repeats != repeats {
		p.checkSize(result)
	}
	if n.Comments != nil && result.Comments != n.Comments {
		result = result.At(n)
	}
	p.current, p.helpers, p.done[n] = outer, helpers, result
	return result
}

// portable are the operators that mean the same in all dialects, but for what their rules say.
var portable = []string{
	"AND", "OR", "NOT", "=", "<>", "!=", "<", "<=", ">", ">=", "+", "-", "*", "LIKE", "ESCAPE", "IN", "NOT IN", "BETWEEN",
	"NOT BETWEEN", "IS NULL", "IS NOT NULL", "IS TRUE", "IS NOT TRUE", "IS FALSE", "IS NOT FALSE", "IS DISTINCT FROM",
	"IS NOT DISTINCT FROM",
}

// withoutRule translates the children of a node that no rule fits, if the node itself means the same everywhere.
func (p *pass) withoutRule(n *ast.Node) *ast.Node {
	allowed := true
	switch n.Kind {
	case ast.Call:
		allowed = !p.isBuiltIn(n)
	case ast.Table:
		if source := n.Kids[0]; source.Kind == ast.Call && p.isBuiltIn(source) {
			p.refuse(source, "")
		}
	case ast.Method: // a user's function in a schema
		return n.WithKid(1, n.Kids[1].MapKids(p.Translate))
	case ast.MacroCall:
		return n.MapKids(p.macroArgument)
	case ast.Binary, ast.Unary, ast.Postfix, ast.Between, ast.In:
		if positive, ok := strings.CutPrefix(n.Text, "NOT "); ok && n.Kind == ast.Binary {
			return negate(p.Translate(n.WithText(positive)))
		}
		allowed = slices.Contains(portable, n.Text) && (n.Kind != ast.In || n.Last().Kind == ast.Tuple || n.Last().IsQuery() || n.Last().IsMacro())
	case ast.Cast:
		allowed = n.Text == "CAST"
	case ast.Param:
		allowed = strings.IndexAny(n.Text, "#@{") != 0 // one engine's variable, stage or position is another's operator
	case ast.Quantified:
		allowed = n.Kids[0].IsQuery()
	case ast.Syntax:
		allowed = n.Text == "WITH ORDINALITY"
	case ast.Niladic, ast.Type, ast.Literal, ast.Interval, ast.Array, ast.Struct, ast.Map, ast.Index, ast.Slice, ast.Field,
		ast.Path, ast.Lambda, ast.Constructor, ast.Comprehension, ast.Parametric, ast.KeywordArg, ast.Filter, ast.PivotStmt,
		ast.Pipe, ast.Modifier, ast.Into, ast.Clause, ast.ArrayJoin, ast.Pivot, ast.Match:
		allowed = false
	}
	if !allowed {
		p.Refuse(p.whyNoRule(n))
	}
	return n.MapKids(p.Translate)
}

func (p *pass) isBuiltIn(call *ast.Node) bool {
	return rules.IsHelper(call) || p.rules[rules.Key(call)] != nil || p.source.Function(call.Text).Known()
}

func (p *pass) macroArgument(n *ast.Node) *ast.Node {
	if n.Kind == ast.Lambda || n.Kind == ast.Array {
		return n.MapKids(p.macroArgument)
	}
	return p.Translate(n)
}

func negate(n *ast.Node) *ast.Node {
	if n.Kind == ast.Binary && (n.Text == "LIKE" || n.Text == "ILIKE") {
		return n.WithText("NOT " + n.Text)
	}
	return ast.New(ast.Unary, "NOT", n)
}

func (p *pass) whyNoRule(n *ast.Node) string {
	if p.rules[rules.Key(n)] == nil {
		return ""
	}
	for _, arg := range n.Args() {
		if arg.Kind == ast.Column && p.Family(arg) == types.Unknown {
			return fmt.Sprintf("no rule fits these arguments; a constant, or a cast that tells the type of %s, may help", arg.Dotted())
		}
	}
	return "no rule fits these arguments"
}

// Settle notes that a node needs no translation.
func (p *pass) Settle(n *ast.Node) { p.done[n] = n }

// Family gives the family of a node's type.
func (p *pass) Family(n *ast.Node) types.Family {
	if p.direction == rules.Read {
		n = p.Translate(n)
	}
	typ := p.types.Of(n)
	family := types.FamilyOf(typ)
	switch {
	case family == types.List && types.FamilyOf(typ.Child(ast.Type)) == types.Struct:
		family |= rules.Records
	case types.IsWide(typ):
		family |= rules.Wide
	case family == types.Unknown && p.toDuckDB:
		family |= rules.Deferred
	}
	return family
}
