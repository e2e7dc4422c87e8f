package print

import (
	"strings"
	"unicode"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

func (p *printer) name(n *ast.Node) {
	switch n.Kind {
	case ast.Ident:
		p.ident(n)
	case ast.Key:
		p.word(n.Text, n.Has(ast.Quoted) || !p.isPlain(n.Text))
	case ast.Name, ast.Column:
		p.dotted(n)
	case ast.Star:
		p.star(n)
	case ast.Exclude:
		if p.Has(dialect.ExceptColumns) {
			p.enclosed("EXCEPT (", ")", n.Kids)
		} else {
			p.enclosed("EXCLUDE (", ")", n.Kids)
		}
	case ast.Replace:
		p.enclosed("REPLACE (", ")", n.Kids)
	case ast.Rename:
		p.enclosed("RENAME (", ")", n.Kids)
	case ast.Alias:
		p.expr(n.Kids[0])
		if p.write(" AS "); len(n.Kids) == 2 {
			p.node(n.Kids[1])
		} else {
			p.names(n.Kids[1:])
		}
	default:
		p.write(n.Text)
	}
}

func (p *printer) dotted(n *ast.Node) {
	normalize := p.style.Normalize
	p.style.Normalize = normalize && !p.KeepsCase(n)
	for i := 0; i < len(n.Kids); i++ {
		part := n.Kids[i]
		if i > 0 {
			p.write(".")
		}
		// Parts that shared one pair of quotes keep it, as `a.b` is a table where `a`.`b` may be a column of a.
		for p.Has(dialect.PathNames) && part.Has(ast.Quoted) && i+1 < len(n.Kids) && n.Kids[i+1].Has(ast.Joint) {
			i++
			part = part.WithText(part.Text + "." + n.Kids[i].Text)
		}
		p.node(part)
	}
	p.style.Normalize = normalize
}

// names writes (a, b) on one line.
func (p *printer) names(names []*ast.Node) {
	p.write("(")
	p.inline(names, ", ")
	p.write(")")
}

func (p *printer) star(n *ast.Node) {
	modifiers := n.Kids
	if len(modifiers) > 0 && (modifiers[0].Kind == ast.Name || modifiers[0].IsMacro()) {
		p.node(modifiers[0])
		p.write(".")
		modifiers = modifiers[1:]
	}
	p.write("*")
	p.spaced(modifiers)
}

// ident quotes a name that was not quoted only if it must: one that was parsed stood well without.
func (p *printer) ident(n *ast.Node) {
	switch {
	case n.Has(ast.Quoted), !p.isPlain(n.Text):
		p.word(n.Text, true)
	case n.Span.End == 0 && p.IsReserved(n.Text):
		p.word(p.NameOf(n), true)
	case p.style.Normalize:
		p.write(p.NameOf(n))
	default:
		p.write(n.Text)
	}
}

func (p *printer) isPlain(name string) bool {
	digitsOnly := true
	for i, c := range name {
		switch {
		case '0' <= c && c <= '9':
			if i == 0 && !p.Has(dialect.DigitIdents) {
				return false
			}
			continue
		case 'a' <= c|0x20 && c|0x20 <= 'z', c == '_', c == '$' && i > 0, c == '#' && p.Has(dialect.HashIdents),
			c == '!' && i > 0 && p.Has(dialect.BangNames), c == '@' && i > 0 && p.Has(dialect.HashIdents) && p.Has(dialect.AtParams):
		case c <= unicode.MaxASCII, unicode.IsSpace(c):
			return false
		}
		digitsOnly = false
	}
	return !digitsOnly
}

func (p *printer) word(text string, quoted bool) {
	if !quoted {
		p.write(text)
		return
	}
	opener := p.IdentQuotes[:1]
	closer := strings.ReplaceAll(opener, "[", "]")
	if p.Has(dialect.IdentEscapes) {
		text = strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), closer, `\`+closer)
	} else if strings.Contains(text, closer) {
		text = strings.ReplaceAll(text, closer, closer+closer)
	}
	p.write(opener, text, closer)
}

func (p *printer) literal(n *ast.Node) {
	switch n.Kind {
	case ast.String:
		p.stringLiteral(n)
	case ast.Null:
		p.write("NULL")
	case ast.TypedLiteral:
		p.inline(n.Kids, " ")
	case ast.Interval:
		p.write("INTERVAL")
		for i, kid := range n.Kids {
			if p.write(" "); i%2 == 0 {
				p.intervalValue(kid)
			} else {
				p.node(kid)
			}
		}
	default:
		p.write(n.Text)
	}
}

func (p *printer) intervalValue(n *ast.Node) {
	switch {
	case p.Has(dialect.IntervalExprs):
		p.operand(n, dialect.Escape, dialect.None)
	case n.Kind == ast.String, n.Kind == ast.Paren, n.Kind == ast.Subquery, n.Kind == ast.Tuple, n.IsMacro(),
		n.Kind == ast.Number && n.Text[0] != '-':
		p.node(n)
	default:
		p.parenthesize(n)
	}
}

func (p *printer) stringLiteral(n *ast.Node) {
	text := n.Text
	if n.Has(ast.National) {
		p.write("N")
	}
	raw := n.Has(ast.Raw) && !strings.Contains(text, "\r")
	switch {
	case raw && p.Has(dialect.RawStrings) && !strings.ContainsAny(text, "'\n") && !strings.HasSuffix(text, `\`):
		p.write("r'", text, "'")
	case raw && p.Has(dialect.DollarStrings) && !strings.Contains(text+"$", "$$"):
		p.write("$$", text, "$$")
	case p.Has(dialect.EscapeStrings) && p.Escapes.Letters == "" && strings.Contains(text, "\r") && !n.Has(ast.National):
		p.write("E")
		p.quote(text, true)
	default:
		p.quote(text, p.Escapes.Letters != "")
	}
}

func (p *printer) quote(text string, backslashes bool) {
	p.write("'")
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\'' && p.Has(dialect.NoDoubledQuotes):
			p.write(`\'`)
		case c == '\'':
			p.write("''")
		case backslashes && c == '\\':
			p.write(`\\`)
		case backslashes && c == '\n':
			p.write(`\n`)
		case backslashes && c == '\r':
			p.write(`\r`)
		case backslashes && c == '\t':
			p.write(`\t`)
		default:
			p.out = append(p.out, c)
		}
	}
	p.write("'")
}
