package translate

import (
	"cmp"
	"encoding/hex"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/translate/internal/rules"
)

// normalizeAll normalizes a tree, as rules look below the node that they rewrite. Each use of a column gets a node of its
// own, since its type is kept by that.
func (p *pass) normalizeAll(n *ast.Node) *ast.Node {
	switch n.Kind {
	case ast.Header:
		return n
	case ast.Column:
		return n.At(n)
	}
	n = n.MapKids(p.normalizeAll)
	p.current = n
	return p.normalize(n)
}

// normalize gives one form to what has several in most dialects, so that the rules need to know only that.
func (p *pass) normalize(n *ast.Node) *ast.Node {
	switch n.Kind {
	case ast.Number:
		return p.number(n)
	case ast.Literal:
		return p.literal(n)
	case ast.TypedLiteral:
		return p.normalize(ast.NewCast(n.Kids[1], n.Kids[0]).At(n))
	case ast.Cast:
		if n.Kids[1].Text == "INTERVAL" && n.Kids[0].Kind == ast.String {
			return p.interval(ast.New(ast.Interval, "", n.Kids[0]).At(n))
		}
		if n.Text == "SAFE_CAST" {
			return n.WithText("TRY_CAST")
		}
	case ast.Interval:
		return p.interval(n)
	case ast.Call:
		if unit, ok := strings.CutPrefix(rules.Key(n), "TO_"); ok && p.direction == rules.Write && len(n.Kids) == 1 && dialect.IsUnit(unit) {
			return p.interval(ast.New(ast.Interval, "", n.Kids[0], ast.New(ast.DatePart, unit)).At(n)) // to_days(n)
		}
		if within := n.Child(ast.WithinGroup); within != nil {
			return n.MapKids(func(kid *ast.Node) *ast.Node { return either(kid == within, within.Kids[0], kid) })
		}
	case ast.Binary:
		if n.Text == "==" {
			return n.WithText("=")
		}
		return quantifiedLike(n)
	case ast.Projections:
		if p.has(crossedUnnests) {
			p.refuseSecondUnnest(n)
		}
	case ast.Ternary:
		return choice(n.Kids[0], n.Kids[1], n.Kids[2]).At(n)
	}
	return n
}

func (p *pass) refuseSecondUnnest(items *ast.Node) {
	var first *ast.Node
	ast.Walk(items, func(n *ast.Node) bool {
		if n.Kind == ast.Call && (p.dialect.Function(n.Text).Is(dialect.Generator) || rules.Key(n) == "UNNEST") {
			if first = cmp.Or(first, n); !ast.Equal(first, n) {
				p.refuse(n, "one engine pairs the lists of a SELECT and the other crosses them")
			}
		}
		return !n.IsQuery()
	})
}

func (p *pass) number(n *ast.Node) *ast.Node {
	text := strings.ToUpper(strings.ReplaceAll(n.Text, "_", ""))
	if strings.HasPrefix(text, "0X") || strings.HasPrefix(text, "0B") && text != "0BD" || strings.HasPrefix(text, "0O") {
		value, ok := new(big.Int).SetString(text, 0)
		if !ok {
			p.Refuse("")
		}
		return rules.Helper("radix", n.WithText(value.String()))
	}
	if digits := strings.TrimRight(text, "LSYDFB"); digits != text {
		return rules.Helper("suffixed", n.WithText(digits), ast.NewString(text[len(digits):]))
	}
	if len(text) != len(n.Text) {
		return n.WithText(text)
	}
	return n
}

var unicodeEscape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\(\+[[:xdigit:]]{6}|[[:xdigit:]]{4}|\\)|''`)
})

// literal reads x'FF', b'bytes' and U&'\0061'.
func (p *pass) literal(n *ast.Node) *ast.Node {
	at := strings.IndexAny(n.Text, `'"`)
	if at < 0 || n.Text[len(n.Text)-1] != n.Text[at] || len(n.Text) < at+2 {
		return n
	}
	switch prefix, body := strings.ToUpper(n.Text[:at]), n.Text[at+1:len(n.Text)-1]; {
	case prefix == "X":
		return rules.Helper("hex", ast.NewString(body))
	case prefix == "B" && p.dialect.Has(dialect.RawStrings) && !strings.ContainsAny(body, `\'"`):
		return rules.Helper("hex", ast.NewString(hex.EncodeToString([]byte(body))))
	case prefix == "U&" && !strings.Contains(strings.ToUpper(body), "UESCAPE"):
		return ast.NewString(unicodeEscape().ReplaceAllStringFunc(body, func(escape string) string {
			if code, err := strconv.ParseInt(escape[1:], 16, 32); err == nil {
				return string(rune(code))
			}
			return escape[1:]
		})).At(n)
	}
	return n
}

// interval writes INTERVAL '2 days' and INTERVAL '2' DAYS as INTERVAL 2 DAY, and several parts as a sum.
func (p *pass) interval(n *ast.Node) *ast.Node {
	parts := n.Kids
	if len(parts) == 1 && parts[0].Kind == ast.String {
		parts = nil
		for word := range strings.FieldsSeq(n.Kids[0].Text) {
			parts = append(parts, ast.NewString(word))
		}
	}
	var sum *ast.Node
	for ; len(parts) > 1; parts = parts[2:] {
		amount, unit := parts[0], p.Unit(parts[1])
		if amount.Kind == ast.String || amount.Kind == ast.Number { // DuckDB would drop a fraction here
			whole, err := strconv.Atoi(amount.Text)
			if err != nil {
				unit = ""
			}
			amount = ast.NewInt(whole)
		}
		if unit == "" {
			break
		}
		sum = ast.Chain("+", sum, n.WithKids(amount, ast.New(ast.DatePart, strings.ToUpper(unit))))
	}
	switch {
	case sum != nil && len(parts) == 0:
		return sum
	case len(n.Kids) > 1 && !n.Last().IsMacro():
		return n.WithKids(p.intervalText(n))
	}
	return n
}

// intervalText joins INTERVAL '1.5' DAY into one string.
func (p *pass) intervalText(n *ast.Node) *ast.Node {
	unit := p.Unit(n.Last())
	if _, err := strconv.ParseFloat(n.Kids[0].Text, 64); err != nil || len(n.Kids) > 2 || unit == "" {
		p.Refuse("write it as a sum of whole numbers of single units")
	}
	return ast.NewString(n.Kids[0].Text + " " + unit)
}

// quantifiedLike writes x LIKE ANY (a, b) as x LIKE a OR x LIKE b.
func quantifiedLike(n *ast.Node) *ast.Node {
	set, escape := n.Kids[1], (*ast.Node)(nil)
	if set.Kind == ast.Binary && set.Text == "ESCAPE" {
		set, escape = set.Kids[0], set
	}
	if set.Kind != ast.Quantified || set.Kids[0].IsQuery() || !strings.HasSuffix(n.Text, "LIKE") {
		return n
	}
	var all *ast.Node
	for _, pattern := range set.Kids[0].Unparen().Items() {
		if escape != nil {
			pattern = escape.WithKid(0, pattern)
		}
		all = ast.Chain(either(set.Text == "ALL", "AND", "OR"), all, n.WithKid(1, pattern))
	}
	return either(all != nil, all, n)
}
