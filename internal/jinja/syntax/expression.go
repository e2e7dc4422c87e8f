package syntax

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// tuple parses one item, or several with commas and no brackets.
func (p *parser) tuple(item func() *Expr) *Expr {
	first := item()
	if !p.token.is(",") {
		return first
	}
	items := []*Expr{first}
	for p.accept(",") && !slices.ContainsFunc([]string{"}}", "%}", ")", "in", "="}, p.token.is) {
		items = append(items, item())
	}
	return p.node(Tuple, first.Start, "", items...)
}

func (p *parser) expression() *Expr {
	p.descend()
	defer p.ascend()
	start := p.token.Start
	e := p.or()
	for p.accept("if") {
		args := []*Expr{e, p.or()}
		if p.accept("else") {
			args = append(args, p.expression())
		}
		e = p.node(Choice, start, "", args...)
	}
	return e
}

// leftToRight parses operands joined by any of the operators.
func (p *parser) leftToRight(kind Kind, operand func() *Expr, operators ...string) *Expr {
	start := p.token.Start
	e := operand()
	for slices.ContainsFunc(operators, p.token.is) {
		operator := p.next().text
		e = p.node(kind, start, operator, e, operand())
	}
	return e
}

func (p *parser) or() *Expr      { return p.leftToRight(Or, p.and, "or") }
func (p *parser) and() *Expr     { return p.leftToRight(And, p.not, "and") }
func (p *parser) sum() *Expr     { return p.leftToRight(Binary, p.concat, "+", "-") }
func (p *parser) product() *Expr { return p.leftToRight(Binary, p.power, "*", "/", "//", "%") }
func (p *parser) power() *Expr   { return p.leftToRight(Binary, p.filtered, "**") }

func (p *parser) not() *Expr {
	start := p.token.Start
	if !p.accept("not") {
		return p.comparison()
	}
	p.descend()
	defer p.ascend()
	return p.node(Not, start, "", p.not())
}

func (p *parser) comparison() *Expr {
	start := p.token.Start
	first := p.sum()
	var relations []*Expr
	for {
		operator := p.token
		switch {
		case slices.ContainsFunc([]string{"==", "!=", "<", "<=", ">", ">=", "in"}, operator.is):
		case operator.is("not") && p.peek().is("in"):
			p.next()
			operator.text = "not in"
		case relations == nil:
			return first
		default:
			return p.node(Compare, start, "", slices.Insert(relations, 0, first)...)
		}
		p.next()
		relations = append(relations, p.node(Relation, operator.Start, operator.text, p.sum()))
	}
}

func (p *parser) concat() *Expr {
	start := p.token.Start
	first := p.product()
	if !p.token.is("~") {
		return first
	}
	parts := []*Expr{first}
	for p.accept("~") {
		parts = append(parts, p.product())
	}
	return p.node(Concat, start, "", parts...)
}

func (p *parser) filtered() *Expr {
	e := p.unary()
	for {
		switch {
		case p.accept("|"):
			e = p.filter(e)
		case p.accept("is"):
			e = p.test(e)
		case p.token.is("("):
			e = p.call(Call, "", e)
		default:
			return e
		}
	}
}

// filter parses a filter's name and arguments. The node starts at the name, which is where its faults lie.
func (p *parser) filter(subject *Expr) *Expr {
	name := p.name()
	e := p.call(Filter, name.text, subject)
	e.Start = name.Start
	return e
}

func (p *parser) test(subject *Expr) *Expr {
	negated := p.accept("not")
	name := p.name()
	var e *Expr
	if next := p.token; next.is("[") || next.is("{") ||
		next.kind != symbol && !slices.ContainsFunc([]string{"else", "or", "and"}, next.is) {
		e = p.node(Test, name.Start, name.text, subject, p.postfix())
	} else {
		e = p.call(Test, name.text, subject)
		e.Start = name.Start
	}
	if negated {
		return p.node(Not, name.Start, "", e)
	}
	return e
}

// call parses the arguments that follow, if any do.
func (p *parser) call(kind Kind, name string, subject *Expr) *Expr {
	args := []*Expr{subject}
	if p.accept("(") {
		named := false
		p.commaList(")", func() {
			arg := p.argument()
			if named && arg.Kind != Keyword && arg.Kind != Spread {
				p.fail(arg.Span, "an argument without a name cannot follow one with a name")
			}
			named = named || arg.Kind == Keyword
			args = append(args, arg)
		})
	}
	return p.node(kind, subject.Start, name, args...)
}

func (p *parser) argument() *Expr {
	first := p.token
	switch {
	case p.accept("*") || p.accept("**"):
		return p.node(Spread, first.Start, first.text, p.expression())
	case first.kind == word && p.peek().is("="):
		p.next()
		p.next()
		return p.node(Keyword, first.Start, first.text, p.expression())
	}
	return p.expression()
}

func (p *parser) unary() *Expr {
	sign := p.token
	if !p.accept("-") && !p.accept("+") {
		return p.postfix()
	}
	p.descend()
	defer p.ascend()
	return p.node(Unary, sign.Start, sign.text, p.unary())
}

func (p *parser) postfix() *Expr {
	e := p.primary()
	for {
		switch {
		case p.accept("."):
			if p.token.kind == number {
				e = p.node(Index, e.Start, "", e, p.primary())
			} else {
				e = p.node(Attribute, e.Start, p.name().text, e)
			}
		case p.accept("["):
			e = p.subscript(e)
		case p.token.is("("):
			e = p.call(Call, "", e)
		default:
			return e
		}
	}
}

func (p *parser) subscript(subject *Expr) *Expr {
	bound := func() *Expr {
		if p.token.is(":") || p.token.is("]") {
			return p.literal(p.token.Start, nil)
		}
		return p.tuple(p.expression)
	}
	kind, args := Index, []*Expr{subject, bound()}
	if p.accept(":") {
		kind, args = Slice, append(args, bound())
		p.accept(":")
		args = append(args, bound())
	}
	p.expect("]")
	return p.node(kind, subject.Start, "", args...)
}

func (p *parser) literal(start int, v any) *Expr {
	e := p.node(Literal, start, "")
	e.Value = v
	return e
}

func (p *parser) primary() *Expr {
	start := p.token.Start
	var items []*Expr
	switch {
	case p.token.kind == word:
		return p.word()
	case p.token.kind == number:
		return p.literal(start, p.number(p.next()))
	case p.token.kind == quoted:
		var pieces []string
		for p.token.kind == quoted {
			pieces = append(pieces, p.next().text)
		}
		return p.literal(start, strings.Join(pieces, ""))
	case p.accept("("):
		if p.accept(")") {
			return p.node(Tuple, start, "")
		}
		e := p.tuple(p.expression)
		p.expect(")")
		return e
	case p.accept("["):
		p.commaList("]", func() { items = append(items, p.expression()) })
		return p.node(List, start, "", items...)
	case p.accept("{"):
		p.commaList("}", func() {
			key := p.expression()
			p.expect(":")
			items = append(items, key, p.expression())
		})
		return p.node(Dict, start, "", items...)
	}
	p.unexpected("an expression")
	return nil
}

func (p *parser) word() *Expr {
	name := p.next()
	switch name.text {
	case "true", "True":
		return p.literal(name.Start, true)
	case "false", "False":
		return p.literal(name.Start, false)
	case "none", "None":
		return p.literal(name.Start, nil)
	}
	for _, macro := range p.macros {
		macro.Varargs = macro.Varargs || name.text == "varargs"
		macro.Kwargs = macro.Kwargs || name.text == "kwargs"
		macro.Caller = macro.Caller || name.text == "caller"
	}
	return p.node(Variable, name.Start, name.text)
}

func (p *parser) number(t token) any {
	if strings.ContainsAny(t.text, ".eE") && !strings.ContainsAny(t.text, "xX") {
		if f, err := strconv.ParseFloat(t.text, 64); !errors.Is(err, strconv.ErrSyntax) {
			return f
		}
	}
	n, err := strconv.ParseInt(t.text, 0, 64)
	if errors.Is(err, strconv.ErrRange) {
		p.fail(t.Span, "the number does not fit in 64 bits")
	}
	if err != nil || n != 0 && t.text[0] == '0' && isDigit(t.text, 1) {
		p.fail(t.Span, "malformed number")
	}
	return int(n)
}
