package scope

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

func (f *frame) checkAmbiguity(ref *Ref, targets []Target) {
	if len(targets) < 2 || !ref.Certain || f.lenient || f.dialect.Scoping.GlobalAliases {
		return
	}
	for at := f; at != nil; at = at.outer {
		if at.mayMerge(ref.Name) {
			return
		}
	}
	problem := Problem{Kind: AmbiguousColumn, Node: ref.Node, Name: ref.Name}
	for _, target := range targets {
		if !slices.Contains(problem.Sources, target.Source) {
			problem.Sources = append(problem.Sources, target.Source)
		}
	}
	if len(problem.Sources) > 1 {
		f.Problems = append(f.Problems, problem)
	}
}

// reportUnknown reports a name that nothing lists, unless the engine may know it all the same.
func (f *frame) reportUnknown(n *ast.Node, searched []*Source) {
	if f.lenient || searched == nil && (len(n.Kids) > 2 || len(n.Kids) == 2 && slices.ContainsFunc(f.sources(), isNamedJoin)) {
		return
	}
	if f.call != nil && slices.Contains(f.call.Kids, n) && dialect.IsDatePart(strings.ToUpper(n.Dotted())) && !f.dialect.Function(f.call.Text).Is(dialect.Aggregate) {
		return
	}
	for _, part := range n.Kids {
		if part.Kind != ast.Ident || isPseudoColumn(part.Text) || f.dialect.Function(part.Text).Is(dialect.Niladic) {
			return
		}
	}
	problem := Problem{Kind: UnknownColumn, Node: n, Name: f.dialect.NameOf(n.Last()), Sources: searched}
	if searched == nil {
		problem.Sources = f.sources()
		if len(n.Kids) > 1 {
			problem.Name = n.Dotted()
		}
	}
	for _, source := range problem.Sources {
		problem.Candidates = append(problem.Candidates, source.Columns...)
	}
	if !slices.Contains(problem.Candidates, n.Dotted()) { // a column of a nested table has a dot in its name
		f.Problems = append(f.Problems, problem)
	}
}

// isNamedJoin reports whether a source is (a JOIN b) AS c, through which some engines still see a and b.
func isNamedJoin(s *Source) bool { return s.Node.Child(ast.Joined) != nil }

// isPseudoColumn reports whether some engine has a column of that name that no table lists. One list serves all
// dialects: a word too many only leaves an error to the engine.
func isPseudoColumn(word string) bool {
	switch word = strings.ToLower(word); word {
	case "rowid", "rownum", "level", "oid", "ctid", "xmin", "xmax", "cmin", "cmax", "tableoid", "nextval", "currval",
		"insertxid", "deletexid", "user", "session_user", "sysdate", "localtime", "localtimestamp", "default",
		"input__file__name", "block__offset__inside__file":
		return true
	}
	return strings.HasPrefix(word, "_") || strings.HasPrefix(word, "current_") || strings.HasPrefix(word, "connect_by_") ||
		strings.HasPrefix(word, "unnamed_subquery") || strings.Contains(word, "$")
}
