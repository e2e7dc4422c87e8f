package translate

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/scope"
)

const unknownColumns = "the target needs the columns that * stands for, which are not known; list them"

// needsColumns gives the part of a SELECT that the target can have only with its stars spelled out, or nil.
func (p *pass) needsColumns(n *ast.Node) *ast.Node {
	items := n.KidsOf(ast.Projections)
	for _, star := range items {
		for _, part := range star.Kids {
			if isStar(star) && (part.Kind == ast.Exclude && !p.has(starExclude) || part.Kind == ast.Replace && !p.has(starReplace) ||
				part.Kind == ast.Rename && !p.has(starRename)) {
				return part
			}
		}
	}
	for _, key := range n.KidsOf(ast.OrderBy) {
		if p.needsNullKey(key) && key.Kids[0].Kind == ast.Number {
			return n.Child(ast.OrderBy)
		}
	}
	if !slices.ContainsFunc(items, isStar) || p.has(qualify) || p.has(rowValues) && p.types.Columns(n) == nil {
		return nil
	}
	if p.lacksDistinctOn(n) {
		return n.Child(ast.Distinct)
	}
	return n.Child(ast.Qualify)
}

// expandStars lists the columns of a SELECT, or refuses the part that needs them.
func (p *pass) expandStars(n, cause *ast.Node) *ast.Node {
	items := n.KidsOf(ast.Projections)
	if !slices.ContainsFunc(items, isStar) {
		return n
	}
	q := p.types.Query(n)
	if q == nil || q.Open {
		p.refuse(cause, unknownColumns)
	}
	expanded := make([]*ast.Node, len(q.Columns))
	for i, column := range q.Columns {
		if at := slices.IndexFunc(items, func(item *ast.Node) bool { return !isStar(item) && item.Unalias() == column.Node }); at >= 0 {
			expanded[i] = items[at]
		} else if expanded[i] = p.starColumn(n, column); expanded[i] == nil {
			p.refuse(cause, unknownColumns)
		}
	}
	return n.WithClause(ast.New(ast.Projections, "", expanded...))
}

// starColumn writes a column that comes of a star, or gives nil if it has no name.
func (p *pass) starColumn(n *ast.Node, column *scope.Column) *ast.Node {
	if column.Name == "" {
		return nil
	}
	name, ref := p.spelling(column.Name), column.Bare()
	if ref == nil || column.Node.Kind == ast.Column { // * REPLACE
		return ast.NewAlias(column.Node, name)
	}
	target := ref.Targets[0]
	if len(ref.Targets) > 1 || target.Source == nil || target.Column < 0 { // USING made one of two
		return ast.NewColumn(name)
	}
	own := target.Source.Columns[target.Column]
	value := ast.NewColumn(either(len(n.KidsOf(ast.From)) > 1, sourceName(target.Source.Node), nil), p.spelling(own))
	return either(own == column.Name, value, ast.NewAlias(value, name))
}

// spelling gives an identifier for a normalized name: as the statement writes it, or else quoted.
func (p *pass) spelling(name string) *ast.Node {
	if p.spellings == nil {
		p.spellings = map[string]*ast.Node{}
		for n := range p.root.All() {
			if n.Kind == ast.Ident {
				p.spellings[strings.ToLower(n.Text)] = n
			}
		}
	}
	if ident := p.spellings[strings.ToLower(name)]; ident != nil {
		return ident
	}
	return ast.NewQuoted(name)
}

// alignByName writes UNION BY NAME as a UNION of the same columns.
func (p *pass) alignByName(n *ast.Node) *ast.Node {
	left, right := n.Operands()
	whole := p.types.Query(n)
	if whole == nil || whole.Names() == nil {
		p.Refuse("the columns of both sides must be known; list them")
	}
	aligned := n.MapKids(func(operand *ast.Node) *ast.Node {
		if operand != left && operand != right {
			return operand
		}
		own := whole.Sources[either(operand == left, 0, 1)].Columns
		items := make([]*ast.Node, len(whole.Columns))
		for i, name := range whole.Names() {
			ident := p.spelling(name)
			items[i] = either(slices.Contains(own, name), ast.NewColumn(ident), ast.NewAlias(ast.New(ast.Null, ""), ident))
		}
		return ast.NewSelect(items, ast.NewTable(either(operand.Kind == ast.Subquery, operand, ast.New(ast.Subquery, "", operand)), nil))
	})
	return aligned.WithText(strings.TrimSuffix(n.Text, " BY NAME"))
}
