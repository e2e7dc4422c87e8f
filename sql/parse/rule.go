package parse

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

// fit is how far a part of a rule matched.
type fit uint8

const (
	noFit    fit = iota // nothing was consumed
	keywords            // only keywords were, so another rule may yet be tried
	filled              // a hole was filled or, when probing, reached
)

// atRule reports whether a rule of the place fits at the token, up to its first hole.
func (p *parser) atRule(place dialect.Place) bool {
	return (p.tok.Roles&dialect.StartsRule != 0 || p.tok.Upper == "(") && p.probe(place)
}

func (p *parser) probe(place dialect.Place) bool {
	pos, mark, probing := p.pos, len(p.stack), p.probing
	p.probing = true
	found := p.rule(place) != nil
	p.probing, p.stack = probing, p.stack[:mark]
	p.seek(pos)
	return found
}

// rule reads the first rule of the place that fits, or gives nil.
func (p *parser) rule(place dialect.Place) *ast.Node {
	for _, rule := range p.RulesAt(place, p.tok.Upper) {
		if f := p.begin(); p.terms(rule.Terms) != noFit {
			return p.finishParts(f, ast.Syntax, rule.Label)
		}
	}
	return nil
}

// rules pushes all the rules of the place that follow.
func (p *parser) rules(place dialect.Place) {
	for p.atRule(place) {
		p.push(p.rule(place))
	}
}

// argumentRule reads the arguments of a function that has a rule for them, or gives nil.
func (p *parser) argumentRule(function string) *ast.Node {
	for _, rule := range p.RulesAt(dialect.Arguments, function) {
		if f := p.begin(); p.terms(rule.Terms[1:]) != noFit {
			return p.finishParts(f, ast.Syntax, function)
		}
	}
	return nil
}

// finishParts makes a node, with one Keyword for each run of them.
func (p *parser) finishParts(f frame, kind ast.Kind, label string) *ast.Node {
	merged := p.stack[:f.mark]
	for _, part := range p.pushed(f) {
		if last := len(merged) - 1; last >= f.mark && part.Kind == ast.Keyword && merged[last].Kind == ast.Keyword {
			if part.Text != "," {
				merged[last].Text += " "
			}
			merged[last].Text += part.Text
			merged[last].Span.End = part.Span.End
		} else {
			merged = append(merged, part)
		}
	}
	p.stack = merged
	return p.finish(f, kind, label)
}

func (p *parser) terms(terms []dialect.Term) fit {
	pos, mark, result := p.pos, len(p.stack), keywords
	for _, term := range terms {
		got := p.term(term)
		switch {
		case got == filled && p.probing:
			return filled
		case got == noFit && result == filled:
			p.unexpected()
		case got == noFit:
			p.seek(pos)
			p.stack = p.stack[:mark]
			return noFit
		}
		result = max(result, got)
	}
	return result
}

func (p *parser) choice(term dialect.Term) fit {
	for _, terms := range term.Choices {
		if got := p.terms(terms); got != noFit {
			return got
		}
	}
	return noFit
}

func (p *parser) term(term dialect.Term) fit {
	switch term.Closer {
	case "}":
		return p.choice(term)
	case "]":
		return max(p.choice(term), keywords)
	case "]*":
		result := keywords
		for got := p.choice(term); got != noFit; got = p.choice(term) {
			if result = max(result, got); result == filled && p.probing {
				break
			}
		}
		return result
	case "},":
		return p.termList(term)
	case ")":
		return p.termGroup(term)
	}
	if len(term.Token) > 2 && term.Token[0] == '<' {
		return p.hole(term.Token)
	}
	if !p.at(term.Token) {
		return noFit
	}
	p.push(p.leaf(ast.Keyword, term.Token))
	return keywords
}

func (p *parser) termList(term dialect.Term) fit {
	list, result := p.begin(), noFit
	for more := true; more; more = p.accept(",") {
		item := p.begin()
		got := p.choice(term)
		switch {
		case got == noFit && result != noFit && !p.probing:
			p.unexpected()
		case got == noFit, got == filled && p.probing:
			return got
		case len(p.pushed(item)) > 1:
			p.push(p.finishParts(item, ast.Syntax, ""))
		}
		result = max(result, got)
	}
	p.push(p.finish(list, ast.List, ""))
	return result
}

func (p *parser) termGroup(term dialect.Term) fit {
	f, pos := p.begin(), p.pos
	if !p.accept("(") {
		return noFit
	}
	got := p.choice(term)
	switch {
	case got == filled && p.probing:
	case got == filled && !p.at(")"):
		p.expected(`")"`)
	case got == noFit || !p.accept(")"):
		p.seek(pos)
		p.stack = p.stack[:f.mark]
		return noFit
	default:
		p.push(p.finishParts(f, ast.Group, ""))
	}
	return got
}

// hole fills a hole of a rule, if what it stands for can start at the token.
func (p *parser) hole(name string) fit {
	switch name {
	case "<word>": // any keyword, such as a method of sampling
		if p.tok.Kind != token.Word {
			return noFit
		}
		p.push(p.leaf(ast.Keyword, p.tok.Upper))
		return keywords
	case "<option>": // a word that is not reserved, and whose case may count
		if p.tok.Kind != token.Word || p.tok.Upper == "OPTION" || p.tok.Roles&dialect.NoName != 0 || p.tok.Upper == "FOR" {
			return noFit
		}
		p.push(p.leaf(ast.Keyword, p.tok.Value))
		return keywords
	case "<before-over>": // nothing, where the rest of a window function follows
		if p.at("OVER") || p.atNullTreatment() {
			return keywords
		}
		return noFit
	}
	starts, read := p.holeReader(name)
	if !starts {
		return noFit
	}
	if !p.probing {
		outer := p.enter()
		p.push(read(p))
		p.leave(outer)
	}
	return filled
}

func (p *parser) holeReader(name string) (starts bool, read func(*parser) *ast.Node) {
	list := func(item func(*parser) *ast.Node) func(*parser) *ast.Node {
		return func(p *parser) *ast.Node { return p.listOf(ast.List, item) }
	}
	t := p.tok
	switch name {
	case "<expr>":
		return startsExpr(t), (*parser).expr
	case "<exprs>":
		return startsExpr(t), list((*parser).expr)
	case "<item>":
		return startsExpr(t), (*parser).item
	case "<items>":
		return startsExpr(t), list((*parser).item)
	case "<order>":
		return startsExpr(t), list((*parser).ordered)
	case "<operand>": // an expression without comparisons
		return startsExpr(t), func(p *parser) *ast.Node { return p.above(dialect.Like) }
	case "<amount>": // a size that a percent sign may follow
		return startsExpr(t) && t.Kind != token.Word, func(p *parser) *ast.Node { return p.above(dialect.Multiply) }
	case "<number>":
		return t.Kind == token.Number || t.Kind == token.Macro || t.Kind == token.Param, (*parser).primary
	case "<string>":
		return isString(t), (*parser).stringLiteral
	case "<ident>":
		return isName(t) && (t.Roles&dialect.NoAlias == 0 || p.Tokens[p.pos-1].Upper == "AS") && !p.atMacroCall() &&
			!p.atRule(dialect.CallSuffix), (*parser).ident
	case "<name>":
		return isName(t), (*parser).name
	case "<table>":
		return isName(t) && t.Roles&dialect.NoAlias == 0, func(p *parser) *ast.Node { return p.wrap(ast.Table, "", p.source()) }
	case "<type>":
		return isName(t) && t.Roles&dialect.NoAlias == 0 && !p.atRule(dialect.CallSuffix), (*parser).dataType
	case "<defs>":
		return isIdent(t), list((*parser).columnDef)
	case "<query>":
		return t.Upper == "(", (*parser).subquery
	case "<raw>": // all up to the closing parenthesis, where that can hold no column
		return t.Upper != ")" && t.Kind != token.End, (*parser).raw
	}
	panic("parse: a rule has the unknown hole " + name)
}

func (p *parser) raw() *ast.Node {
	from := p.pos
	for !p.at(")") && p.tok.Kind != token.End {
		p.seek(max(p.pos, int(p.tok.Closer)) + 1)
	}
	return p.verbatim(ast.Verbatim, from)
}
