package parse

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

// isIdent reports whether a token can be an identifier where no keyword is expected.
func isIdent(t *token.Token) bool {
	return t.Kind == token.Word || t.Kind == token.Quoted || t.Kind == token.Macro || t.Kind == token.MacroIdent
}

// isName reports whether a token can start the name of a column or a table.
func isName(t *token.Token) bool { return isIdent(t) && t.Roles&dialect.NoName == 0 }

func isString(t *token.Token) bool {
	return t.Kind == token.String || t.Kind == token.RawString || t.Kind == token.National || t.Kind == token.MacroString
}

func (p *parser) ident() *ast.Node {
	switch t := p.tok; t.Kind {
	case token.Word:
		return p.leaf(ast.Ident, t.Value)
	case token.Quoted:
		return p.quotedIdent()
	case token.MacroIdent:
		return p.leaf(ast.MacroIdent, t.Value)
	case token.Macro:
		return p.leaf(ast.MacroVar, t.Value)
	case token.Param:
		return p.leaf(ast.Param, t.Value)
	}
	if p.atBraceParam() {
		return p.braceParam()
	}
	p.expected("a name")
	return nil
}

func (p *parser) quotedIdent() *ast.Node {
	text := p.tok.Value
	return flagged(p.leaf(p.quotedKind(text), text), ast.Quoted)
}

func (p *parser) quotedKind(text string) ast.Kind {
	if p.templates && strings.Contains(text, "@{") {
		return ast.MacroIdent
	}
	return ast.Ident
}

// aliasIdent reads the name after AS, which several engines let be a string.
func (p *parser) aliasIdent() *ast.Node {
	switch {
	case p.tok.Kind == token.String:
		return p.quotedIdent()
	case p.atMacroCall() && p.peek(1).Start == p.tok.End:
		return p.macro()
	case p.at("FROM") && isName(p.peek(1)) && p.peek(1).Roles&dialect.NoAlias == 0:
		p.expected("a name")
	}
	return p.ident()
}

// atBareAlias reports whether the token is an alias without AS, rather than the start of what follows.
func (p *parser) atBareAlias() bool {
	switch t := p.tok; t.Kind {
	case token.Quoted, token.MacroIdent:
		return true
	case token.Macro:
		return !p.atMacroCall()
	case token.Word:
		if t.Roles&(dialect.NoAlias|dialect.NoName) == dialect.NoAlias && p.Has(dialect.LooseKeywords) {
			next := p.peek(1)
			return t.Upper != "ASC" && t.Upper != "DESC" && (next.Kind == token.End || next.Upper == "," || next.Upper == "FROM")
		}
		return t.Roles&dialect.NoAlias == 0 && !p.atWindowClause() && !p.atRule(dialect.QueryClause) && p.joinWords() == 0
	}
	return false
}

func (p *parser) name() *ast.Node {
	f := p.begin()
	for p.push(p.ident()); p.accept("."); p.push(p.ident()) {
		p.skippedParts()
	}
	return p.finish(f, ast.Name, "")
}

// skippedParts reads the default schema of db..table.
func (p *parser) skippedParts() {
	for p.at(".") {
		p.push(p.empty())
		p.next()
	}
}

func (p *parser) column() *ast.Node {
	if p.atMacroCall() {
		return p.macro()
	}
	n := p.name()
	n.Kind = ast.Column
	return n
}

func (p *parser) tableName() *ast.Node {
	if !p.Has(dialect.PathNames) {
		return p.name()
	}
	f := p.begin()
	for p.pathPart(); p.accept(".") || p.adjacent() && p.text[p.lastEnd()-1] == '.' && isIdent(p.tok); {
		p.pathPart()
	}
	return p.finish(f, ast.Name, "")
}

// pathPart pushes the identifiers of `a.b`, my-project-1 or events_*.
func (p *parser) pathPart() {
	from, quoted := p.pos, p.tok.Kind == token.Quoted
	var part *ast.Node
	if p.tok.Kind == token.Number || p.at("*") {
		part = p.quotedIdent()
	} else {
		part = p.ident()
	}
	for !quoted && p.adjacent() && (p.at("-") || p.at("*") || p.tok.Kind == token.Number || p.tok.Kind == token.Word) {
		if number := p.next(); strings.HasSuffix(number.Value, ".") {
			break
		}
	}
	if p.pos > from+1 {
		part.Text, part.Flags, part.Span.End = strings.TrimSuffix(p.sourceSince(from), "."), ast.Quoted, p.lastEnd()
	}
	if !part.Has(ast.Quoted) {
		p.push(part)
		return
	}
	texts := strings.Split(part.Text, ".")
	if domain := slices.IndexFunc(texts, func(text string) bool { return strings.Contains(text, ":") }); domain > 0 {
		texts = slices.Replace(texts, 0, domain+1, strings.Join(texts[:domain+1], ".")) // example.com:project
	}
	for i, text := range texts {
		piece := part.WithText(text)
		if i > 0 {
			piece.Flags |= ast.Joint
		}
		piece.Kind = p.quotedKind(text)
		p.push(piece)
	}
}

// reference reads what starts with a name: a column, t.*, or a call.
func (p *parser) reference() *ast.Node {
	if p.atCall() {
		return p.call(false)
	}
	f := p.begin()
	for p.push(p.ident()); p.at(".") && continuesName(p.peek(1)); p.push(p.ident()) {
		if p.peek(1).Upper == "*" {
			qualifier := p.finish(f, ast.Name, "")
			p.next()
			return p.star(p.beginWith(qualifier))
		}
		p.next()
		if p.skippedParts(); p.atCall() {
			kind := ast.Name
			if p.Has(dialect.MethodCalls) {
				kind = ast.Column
			}
			return p.method(p.qualifier(f, kind), false)
		}
	}
	return p.finish(f, ast.Column, "")
}

func continuesName(afterDot *token.Token) bool {
	return isIdent(afterDot) || afterDot.Kind == token.Param || afterDot.Upper == "*" || afterDot.Upper == "."
}

// qualifier finishes a name whose dot has been consumed.
func (p *parser) qualifier(f frame, kind ast.Kind) *ast.Node {
	n := p.finish(f, kind, "")
	n.Span.End = n.Last().Span.End
	return n
}

func (p *parser) star(f frame) *ast.Node {
	p.expect("*")
	for {
		modifier := p.begin()
		switch opens := p.peek(1).Upper == "("; {
		case p.at("EXCLUDE") && (opens || isName(p.peek(1))), p.at("EXCEPT") && p.exceptsColumns():
			p.push(p.starModifier(modifier, ast.Exclude, (*parser).column))
		case p.at("REPLACE") && (opens || isName(p.peek(1))):
			p.push(p.starModifier(modifier, ast.Replace, (*parser).item))
		case p.at("RENAME") && (opens || isName(p.peek(1))):
			p.push(p.starModifier(modifier, ast.Rename, (*parser).item))
		case p.atRule(dialect.StarSuffix):
			p.push(p.rule(dialect.StarSuffix))
		default:
			return p.finish(f, ast.Star, "")
		}
	}
}

// exceptsColumns tells * EXCEPT (a) from the set operator.
func (p *parser) exceptsColumns() bool {
	next := p.peek(1)
	if next.Upper == "(" {
		return !p.atQuery(p.pos + 2)
	}
	return p.Has(dialect.ExceptColumns) && isName(next) && next.Kind != token.Macro && next.Upper != "ALL" && !p.atQuery(p.pos+1)
}

func (p *parser) starModifier(f frame, kind ast.Kind, item func(*parser) *ast.Node) *ast.Node {
	if p.next(); p.at("(") {
		p.enclosed("(", ")", item)
	} else {
		p.push(item(p))
	}
	return p.finish(f, kind, "")
}

func (p *parser) atBraceParam() bool {
	return p.at("{") && p.Has(dialect.BraceParams) && p.peek(1).Kind == token.Word
}

func (p *parser) braceParam() *ast.Node {
	from := p.pos
	p.seek(from + 2)
	if p.accept(":") {
		p.dataType()
	}
	p.expect("}")
	return p.verbatim(ast.Param, from)
}
