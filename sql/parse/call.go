package parse

import (
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

func (p *parser) atCall() bool {
	return p.peek(1).Upper == "(" && (p.tok.Kind == token.Word || p.tok.Kind == token.Quoted) &&
		(p.peek(2).Upper != "+" || p.peek(3).Upper != ")")
}

func (p *parser) method(receiver *ast.Node, isSource bool) *ast.Node {
	f := p.beginWith(receiver)
	return p.finishWith(f, ast.Method, "", p.call(isSource))
}

// callSite is a call that is being read.
type callSite struct {
	frame
	dialect.Function
	name     string // in upper case
	flags    ast.Flags
	isSource bool // it stands in FROM
}

func (p *parser) call(isSource bool) *ast.Node {
	c := callSite{frame: p.begin(), name: p.tok.Upper, isSource: isSource}
	name := p.next()
	if c.Function = p.Functions()[c.name]; name.Kind == token.Quoted {
		c.flags = ast.Quoted
	}
	p.arguments(&c, name.Roles&dialect.StartsRule != 0)
	if !p.atSecondArguments() || isSource || c.flags&(ast.IgnoreNulls|ast.RespectNulls) != 0 {
		return p.finishCall(&c, name.Value)
	}
	f := p.beginWith(flagged(p.finish(c.frame, ast.Call, name.Value), c.flags))
	c = callSite{frame: p.begin()}
	p.arguments(&c, false)
	return p.finishWith(f, ast.Parametric, "", p.finishCall(&c, ""))
}

// atSecondArguments tells quantile(0.5)(x) from WITH f() (SELECT ...).
func (p *parser) atSecondArguments() bool {
	return p.at("(") && p.Has(dialect.ParametricCalls) &&
		(p.adjacent() || !p.atQuery(p.pos+1) && p.peek(1).Kind != token.Macro)
}

// arguments reads all that is in the parentheses of a call.
func (p *parser) arguments(c *callSite, hasRule bool) {
	p.expect("(")
	if hasRule {
		if syntax := p.argumentRule(c.name); syntax != nil {
			p.push(syntax)
			p.expect(")")
			return
		}
	}
	if p.accept("DISTINCT") {
		c.flags |= ast.DistinctArgs
	} else if p.at("ALL") && startsExpr(p.peek(1)) {
		p.next()
	}
	for i := 0; !p.endsArguments() && (i > 0 || !p.atRule(dialect.CallTail)); i++ {
		p.push(p.argument(c, i))
		if p.keywordArgs(); !p.accept(",") {
			break
		}
	}
	p.markDateParts(c)
	for !p.accept(")") {
		switch {
		case p.nullTreatment(c):
		case p.at("ORDER"):
			p.push(p.orderBy())
		case p.at("LIMIT"):
			p.push(p.callLimit())
		case p.atRule(dialect.CallTail):
			p.push(p.rule(dialect.CallTail))
		default:
			p.expected(`"," or ")"`)
		}
	}
}

func (p *parser) endsArguments() bool {
	return p.at(")") || p.at("ORDER") || p.atNullTreatment()
}

func (p *parser) atNullTreatment() bool {
	return (p.at("IGNORE") || p.at("RESPECT")) && p.peek(1).Upper == "NULLS"
}

func (p *parser) callLimit() *ast.Node {
	f := p.begin()
	p.next()
	p.commas((*parser).expr)
	return p.finish(f, ast.Limit, "")
}

func (p *parser) argument(c *callSite, i int) *ast.Node {
	if i == 0 {
		if n := p.firstArgument(c.name); n != nil {
			return n
		}
	}
	switch next := p.peek(1); {
	case p.at("KEY") && startsWordOperand(next) && strings.HasPrefix(c.name, "JSON_OBJECT"):
		f := p.begin()
		return p.finishWith(f, ast.Unary, p.next().Upper, p.expr())
	case c.TypeArgs>>i&1 != 0:
		return p.dataType()
	case p.atNamedArg(), c.isSource && next.Upper == "=" && isName(p.tok) && p.Has(dialect.EqualsNamedArgs):
		return p.namedArg(func(p *parser) *ast.Node { return p.argumentValue(c) })
	case p.atLambda() && p.Has(dialect.Lambdas) && p.meansLambda(c, i):
		return p.lambda((*parser).expr)
	}
	n := p.argumentValue(c)
	switch {
	case n.IsQuery() && n.Kind != ast.Subquery:
	case p.at("AS"):
		return p.aliased(n)
	case p.at(":"):
		return p.pair(n)
	}
	return n
}

func (p *parser) argumentValue(c *callSite) *ast.Node {
	switch f, word := p.begin(), p.tok.Upper; {
	case word != "(" && p.atQuery(p.pos), word == "(" && p.atQuery(p.pos+1) && p.continuesQuery(int(p.tok.Closer)+1):
		c.flags |= ast.BareQuery
		return p.query()
	case (word == "TABLE" || word == "MODEL") && isName(p.peek(1)) && p.peek(1).Infix == dialect.None:
		p.next()
		if word == "MODEL" {
			return p.finishWith(f, ast.Unary, word, p.tableName())
		}
		return p.finishWith(f, ast.Unary, word, p.wrap(ast.Table, "", p.tableName()))
	}
	return p.expr()
}

// firstArgument reads the start of the standard's calls that are made of keywords, and gives nil for any other.
func (p *parser) firstArgument(function string) *ast.Node {
	switch f := p.begin(); function {
	case "EXTRACT":
		if p.tok.Kind == token.Word && p.peek(1).Upper == "FROM" {
			return p.leaf(ast.DatePart, p.tok.Upper)
		}
		if p.atWords("WEEK", "(") {
			return datePart(p.call(false))
		}
	case "TRIM":
		if side := p.tok.Upper; side == "FROM" || (side == "BOTH" || side == "LEADING" || side == "TRAILING") && p.peek(1).Upper != ")" {
			if p.next(); !p.at("FROM") {
				p.push(p.expr())
			}
			return p.finish(f, ast.KeywordArg, side)
		}
	case "POSITION":
		return p.above(dialect.Like)
	}
	return nil
}

func (p *parser) keywordArgs() {
	for p.tok.Kind == token.Word {
		f, from := p.begin(), p.pos
		switch word := p.acceptAny("FROM", "FOR", "IN", "PLACING", "VALUE", "USING", "TO", "SIMILAR"); {
		case word == "USING":
			p.push(p.finishWith(f, ast.KeywordArg, word, p.name()))
		case word == "TO" && p.tok.Kind == token.Word:
			p.push(p.finishWith(f, ast.KeywordArg, word, p.unit()))
		case word != "":
			p.push(p.finishWith(f, ast.KeywordArg, word, p.expr()))
		case p.acceptWords("FORMAT", "JSON"):
			if p.accept("ENCODING") {
				p.expectAny("UTF8", "UTF16", "UTF32")
			}
			p.push(p.keywords(ast.KeywordArg, from))
		default:
			return
		}
	}
}

// markDateParts turns the arguments that were read as columns into date parts where the function takes those.
func (p *parser) markDateParts(c *callSite) {
	if c.DateParts == 0 {
		return
	}
	args := p.pushed(c.frame)
	if len(args) < 3 && (strings.HasSuffix(c.name, "DIFF") || strings.HasSuffix(c.name, "ADD")) {
		return // some engines have both DATEDIFF(DAY, a, b) and DATEDIFF(a, b)
	}
	for i, arg := range args {
		if c.DateParts>>i&1 != 0 {
			args[i] = datePart(arg)
		}
	}
}

// datePart gives the DatePart for what was read as the column DAY or the call WEEK(MONDAY), and any other node itself.
func datePart(n *ast.Node) *ast.Node {
	word := func(n *ast.Node) string {
		if n.Kind != ast.Column || len(n.Kids) > 1 || n.Kids[0].Kind != ast.Ident || n.Kids[0].Has(ast.Quoted) {
			return ""
		}
		return strings.ToUpper(n.Kids[0].Text)
	}
	if part := word(n); dialect.IsDatePart(part) {
		return ast.New(ast.DatePart, part).At(n)
	}
	if n.Kind == ast.Call && strings.EqualFold(n.Text, "WEEK") && len(n.Kids) == 1 && strings.HasSuffix(word(n.Kids[0]), "DAY") {
		return ast.New(ast.DatePart, "WEEK("+word(n.Kids[0])+")").At(n)
	}
	return n
}

func (p *parser) nullTreatment(c *callSite) bool {
	switch {
	case p.acceptWords("IGNORE", "NULLS"):
		c.flags |= ast.IgnoreNulls
	case p.acceptWords("RESPECT", "NULLS"):
		c.flags |= ast.RespectNulls
	default:
		return false
	}
	return true
}

// finishCall reads what follows the parentheses.
func (p *parser) finishCall(c *callSite, name string) *ast.Node {
	for more := p.tok.Kind == token.Word; more; {
		more = p.callSuffix(c)
	}
	p.push(p.over())
	return flagged(p.finish(c.frame, ast.Call, name), c.flags)
}

func (p *parser) callSuffix(c *callSite) bool {
	switch f := p.begin(); {
	case p.acceptWords("WITHIN", "GROUP", "("):
		p.push(p.orderBy())
		p.expect(")")
		p.push(p.finish(f, ast.WithinGroup, ""))
	case p.acceptWords("FILTER", "("):
		p.accept("WHERE")
		p.push(p.expr())
		p.expect(")")
		p.push(p.finish(f, ast.Filter, ""))
	case p.atRule(dialect.CallSuffix):
		p.push(flagged(p.rule(dialect.CallSuffix), ast.Outside))
	default:
		return p.nullTreatment(c)
	}
	return true
}

func (p *parser) atNamedArg() bool {
	sign := p.peek(1).Upper
	return (sign == ":=" || sign == "=>") && isIdent(p.tok)
}

func (p *parser) namedArg(value func(*parser) *ast.Node) *ast.Node {
	f := p.beginWith(p.ident())
	sign := p.next().Upper
	return p.finishWith(f, ast.NamedArg, sign, value(p))
}
