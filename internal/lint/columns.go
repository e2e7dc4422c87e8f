package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/scope"
)

func problems(s Subject) []scope.Problem {
	if s.Scopes == nil {
		return nil
	}
	return s.Scopes.Problems
}

func sourceNames(sources []*scope.Source, conjunction string) string {
	names := make([]string, len(sources))
	for i, source := range sources {
		switch key := source.Key.(type) {
		case *model.Model:
			names[i] = key.Name.String()
		case relation.Name:
			names[i] = key.String()
		default:
			names[i] = cmp.Or(source.Alias, "a subquery")
		}
	}
	return cmp.Or(strings.Join(names, conjunction), "the query")
}

func ambiguousOrInvalidColumn(s Subject) (faults []*diag.Error) {
	for _, p := range problems(s) {
		switch {
		case p.Kind == scope.AmbiguousColumn:
			faults = append(faults, s.fault(p.Node, "the column %s is in %s", p.Name, sourceNames(p.Sources, " and in ")).WithHint("qualify it"))
		case p.Kind == scope.UnknownColumn && !slices.ContainsFunc(p.Candidates, func(name string) bool { return strings.EqualFold(name, p.Name) }):
			faults = append(faults, s.fault(p.Node, "there is no column %s in %s", p.Name, sourceNames(p.Sources, " or ")).Suggest(p.Name, p.Candidates))
		}
	}
	return faults
}

// invalidSelectStarExpansion minds only a * that leaves the model's own columns unknown.
func invalidSelectStarExpansion(s Subject) []*diag.Error {
	if s.Scopes == nil || !s.Scopes.Root.Open {
		return nil
	}
	for _, p := range problems(s) {
		if p.Kind == scope.UnexpandedStar {
			return []*diag.Error{s.fault(p.Node, "the columns of %s are not known, so neither are those of %s", sourceNames(p.Sources, " and "), s.Name).
				WithHint("list the columns, or declare the table with `weft create_external_models`")}
		}
	}
	return nil
}

// outermost appends the SELECTs that make a query's columns. The first names them.
func outermost(selects []*ast.Node, query *ast.Node) []*ast.Node {
	if query == nil || query.Kind == ast.Select {
		return append(selects, query)
	}
	for _, kid := range query.Kids {
		if kid.IsQuery() {
			selects = outermost(selects, kid)
		}
	}
	return selects
}

func selectStar(s Subject) (faults []*diag.Error) {
	for _, query := range outermost(nil, s.Query) {
		// A macro such as @STAR may leave a * that nobody wrote.
		if n := query.Child(ast.Projections).Child(ast.Star); n != nil && !s.isFromMacro(n) {
			faults = append(faults, s.fault(n, "%s selects *, so its columns change with those that it reads", s.Name).WithHint("list the columns"))
		}
	}
	return faults
}

func (s Subject) isFromMacro(n *ast.Node) bool {
	text := s.Definition.Text
	return strings.HasPrefix(text[min(int(n.Span.Start), len(text)):], "@")
}

// ambiguousProjections knows an unnamed column by the name that loading gave it, which stands nowhere in the text.
func ambiguousProjections(s Subject) (faults []*diag.Error) {
	seen := map[string]bool{}
	for _, n := range cmp.Or(outermost(nil, s.Query)...).KidsOf(ast.Projections) {
		if n.Kind != ast.Alias && n.Kind != ast.Column {
			continue
		}
		switch name := n.Last(); {
		case name.Span == ast.Span{} && strings.HasPrefix(name.Text, "_col_"):
			faults = append(faults, s.fault(n, "this column of %s has no name of its own", s.Name).WithHint("give it one with AS"))
		case seen[s.Dialect.NameOf(name)]:
			faults = append(faults, s.fault(n, "%s has two columns named %s", s.Name, name.Text).WithHint("give one of them another name with AS"))
		default:
			seen[s.Dialect.NameOf(name)] = true
		}
	}
	return faults
}

// ColumnRules are the rules that find faults which linking refuses too.
func ColumnRules() []string { return []string{"ambiguousorinvalidcolumn", "noambiguousprojections"} }
