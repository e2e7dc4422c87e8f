package syntax

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/diag"
)

// body parses statements up to a tag named in enders, whose name it consumes and returns with the span that
// starts at its delimiter. The last of the enders closes the block that opening began.
func (p *parser) body(opening token, enders ...string) (body []Stmt, ender token) {
	p.descend()
	defer p.ascend()
	for {
		switch t := p.next(); {
		case t.kind == endOfFile:
			if len(enders) > 0 {
				p.fail(opening.Span, "this %s block is never closed with {%% %s %%}", opening.text, enders[len(enders)-1])
			}
			return body, t
		case t.kind == data:
			body = append(body, &Text{t.Span, t.text})
		case t.is("{{"):
			body = append(body, &Print{p.tuple(p.expression)})
			p.expect("}}")
		default:
			tag := p.name()
			tag.Start = t.Start
			if slices.Contains(enders, tag.text) {
				return body, tag
			}
			body = append(body, p.statement(tag, enders))
			p.expect("%}")
		}
	}
}

// block ends the opening tag, and parses the body that follows it.
func (p *parser) block(opening token, enders ...string) ([]Stmt, token) {
	p.accept(":")
	p.expect("%}")
	return p.body(opening, enders...)
}

// isolatedBlock parses a body that break and continue cannot leave.
func (p *parser) isolatedBlock(opening token) ([]Stmt, token) {
	defer func(inLoop bool) { p.inLoop = inLoop }(p.inLoop)
	p.inLoop = false
	return p.block(opening, "end"+opening.text)
}

// statement parses from after a tag's name to before its last closing delimiter.
func (p *parser) statement(tag token, enders []string) Stmt {
	switch tag.text {
	case "if":
		return p.ifBlock(tag)
	case "for":
		return p.forBlock(tag)
	case "set":
		return p.set(tag)
	case "with":
		return p.withBlock(tag)
	case "do":
		return &Do{p.tuple(p.expression)}
	case "print":
		return &Print{p.expression()}
	case "call":
		return p.callBlock(tag)
	case "filter":
		text := p.node(Captured, tag.Start, "")
		return &Print{p.captured(tag, text, p.filter(text))}
	case "break", "continue":
		if !p.inLoop {
			p.fail(tag.Span, "%s must be directly inside a for loop", tag.text)
		}
		return &Jump{Break: tag.text == "break"}
	case "import", "from", "include", "extends", "block", "autoescape":
		p.fail(tag.Span, "{%% %s %%} is not supported", tag.text)
	}
	if tag.text != "macro" && !slices.Contains(p.customTags, tag.text) {
		panic(p.unknownTag(tag, enders))
	}
	return p.macroBlock(tag)
}

func (p *parser) unknownTag(tag token, enders []string) *diag.Error {
	if strings.HasPrefix(tag.text, "end") || tag.text == "else" || tag.text == "elif" {
		err := p.file.Errorf(tag.Start, tag.End, "unexpected {%% %s %%}", tag.text)
		if len(enders) == 0 {
			return err.WithHint("no block is open here")
		}
		return err.WithHint("the open block ends with {%% %s %%}", enders[len(enders)-1])
	}
	known := strings.Fields("if for set with do call filter macro raw break continue")
	return p.file.Errorf(tag.Start, tag.End, "unknown tag '%s'", tag.text).
		Suggest(tag.text, slices.Concat(known, enders, p.customTags))
}

func (p *parser) ifBlock(tag token) Stmt {
	s := &If{}
	for {
		condition := p.tuple(p.or)
		body, ender := p.block(tag, "elif", "else", "endif")
		s.Branches = append(s.Branches, Branch{condition, body})
		if ender.text == "else" {
			s.Else, _ = p.block(tag, "endif")
		}
		if ender.text != "elif" {
			return s
		}
	}
}

func (p *parser) forBlock(tag token) Stmt {
	s := &For{Target: p.target(false)}
	p.expect("in")
	s.Items = p.tuple(p.or)
	if p.accept("if") {
		s.Condition = p.expression()
	}
	s.Recursive = p.accept("recursive")
	inLoop := p.inLoop
	p.inLoop = true
	body, ender := p.block(tag, "else", "endfor")
	s.Body, p.inLoop = body, inLoop && !s.Recursive
	if ender.text == "else" {
		s.Else, _ = p.block(tag, "endfor")
	}
	p.inLoop = inLoop
	return s
}

func (p *parser) target(namespaces bool) *Expr {
	target := p.tuple(p.postfix)
	p.checkTarget(target, namespaces)
	return target
}

func (p *parser) checkTarget(e *Expr, namespaces bool) {
	switch {
	case e.Kind == Tuple:
		for _, item := range e.Args {
			p.checkTarget(item, namespaces)
		}
	case e.Kind == Variable, namespaces && e.Kind == Attribute && e.Args[0].Kind == Variable:
	default:
		p.fail(e.Span, "cannot assign to this")
	}
}

func (p *parser) set(tag token) Stmt {
	target := p.target(true)
	if p.accept("=") {
		return &Set{target, p.tuple(p.expression)}
	}
	text := p.node(Captured, tag.Start, "")
	return &Set{target, p.captured(tag, text, text)}
}

// captured parses further filters of result, and then the body of text, which the filters apply to.
func (p *parser) captured(tag token, text, result *Expr) *Expr {
	for p.accept("|") {
		result = p.filter(result)
	}
	text.Body, _ = p.isolatedBlock(tag)
	return result
}

func (p *parser) withBlock(tag token) Stmt {
	s := &With{}
	for !p.token.is("%}") {
		if len(s.Bindings) > 0 {
			p.expect(",")
		}
		target := p.target(false)
		p.expect("=")
		s.Bindings = append(s.Bindings, Set{target, p.expression()})
	}
	s.Body, _ = p.block(tag, "endwith")
	return s
}

func (p *parser) macroBlock(tag token) Stmt {
	name := p.name()
	target := p.node(Variable, name.Start, name.text)
	macro := &Macro{Tag: tag.text, Name: name.text}
	if tag.text == "macro" || p.token.is("(") {
		p.params(macro)
	}
	for tag.text != "macro" && p.accept(",") {
		p.param(macro)
	}
	return &Set{target, p.definition(tag, macro)}
}

func (p *parser) callBlock(tag token) Stmt {
	macro := &Macro{Tag: tag.text, Name: "caller"}
	if p.token.is("(") {
		p.params(macro)
	}
	call := p.expression()
	if call.Kind != Call {
		p.fail(call.Span, "expected a call")
	}
	call.Args = append(call.Args, p.node(Keyword, tag.Start, "caller", p.definition(tag, macro)))
	return &Print{call}
}

func (p *parser) params(macro *Macro) {
	p.expect("(")
	p.commaList(")", func() { p.param(macro) })
}

func (p *parser) param(macro *Macro) {
	name := p.name()
	if slices.ContainsFunc(macro.Params, func(other Param) bool { return other.Name == name.text }) {
		p.fail(name.Span, "parameter '%s' is declared twice", name.text)
	}
	param := Param{Name: name.text}
	if p.accept("=") {
		param.Default = p.expression()
	}
	macro.Params = append(macro.Params, param)
}

func (p *parser) definition(tag token, macro *Macro) *Expr {
	p.accept(":")
	bodyStart := p.token.End
	p.macros = append(p.macros, macro)
	body, ender := p.isolatedBlock(tag)
	p.macros = p.macros[:len(p.macros)-1]
	macro.Body, macro.BodySpan, macro.Span = body, Span{bodyStart, ender.Start}, Span{tag.Start, p.token.End}
	return &Expr{Span: tag.Span, Kind: Definition, Macro: macro}
}
