package scope

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
)

// maxQualifier is the most parts that a table's name has before a column's.
const maxQualifier = 3

// readColumn resolves a dotted name: a lambda's parameter, a column after its source's name, or a bare column, any of
// which fields may follow.
func (f *frame) readColumn(n *ast.Node) {
	start, parts := len(f.targets), n.Kids
	ref := Ref{Node: n, Name: f.dialect.NameOf(parts[0]), Fields: uint8(min(len(parts)-1, 255))}
	if f.isParam(ref.Name) {
		f.refer(ref, start)
		return
	}
	searched, found := f.lookUpQualified(&ref)
	if !found {
		ref.Certain = f.lookUp(ref.Name, len(parts) == 1)
		f.checkAmbiguity(&ref, f.targets[start:])
		if len(parts) > 1 && ref.Name == "alias" { // alias.x is the output column x
			f.pushAliases(f.dialect.NameOf(parts[1]), false)
		}
	}
	if !ref.Certain && f.lenient { // a CTE as an argument, or after IN
		if c := f.ctes.find(n, f.dialect); c != nil && !c.busy {
			ref.Query = f.resolve(c)
		}
	}
	if len(f.targets) == start && ref.Query == nil {
		f.reportUnknown(n, searched)
		f.pushRows(f.sources())
		f.doubt(start)
	}
	f.refer(ref, start)
}

func (f *frame) isParam(name string) bool { return slices.Contains(f.params, name) }

// lookUpQualified pushes the targets of a name that starts with a source's. When it finds none, it gives the sources
// that had the name and lacked the column.
func (f *frame) lookUpQualified(ref *Ref) (searched []*Source, found bool) {
	start, parts := len(f.targets), ref.Node.Kids
	for at := f; at != nil && len(parts) > 1; at = at.outer {
		for length := min(len(parts)-1, maxQualifier); length > 0; length-- {
			name, certain := f.dialect.NameOf(parts[length]), false
			for _, source := range at.sources() {
				if !f.qualifies(parts[:length], source) {
					continue
				}
				before := len(f.targets)
				certain = f.pushListed(source, name)
				switch {
				case !certain && source.mayHaveMore():
					f.targets = append(f.targets, Target{Source: source, Column: Unlisted})
				case len(f.targets) == before:
					searched = append(searched, source)
				}
			}
			if len(f.targets) > start {
				ref.Name, ref.Fields, ref.Certain = name, ref.Fields-uint8(length), certain
				return nil, true
			}
		}
	}
	return searched, false
}

// qualifies reports whether a dotted name is that of the source.
func (r *resolver) qualifies(parts []*ast.Node, s *Source) bool {
	if len(parts) == 1 {
		return strings.EqualFold(parts[0].Text, s.Alias)
	}
	if s.Name == nil || len(s.Name.Kids) == 1 || s.Node.AliasName() != nil {
		return false
	}
	written := s.Name.Kids
	for i := range min(len(parts), len(written)) {
		if !strings.EqualFold(parts[len(parts)-1-i].Text, written[len(written)-1-i].Text) {
			return false
		}
	}
	return true
}

// pushListed pushes the source's column with the name, and reports whether it has one. Failing that it pushes those
// that differ in case, as a table may have been made in another dialect.
func (r *resolver) pushListed(s *Source, name string) bool {
	start := len(r.targets)
	for at := s.index.next(s.Columns, name, 0); at >= 0; at = s.index.next(s.Columns, name, at+1) {
		if r.same(s.Columns[at], name) {
			r.targets = append(r.targets[:start], Target{Source: s, Column: int32(at)})
			return true
		}
		r.targets = append(r.targets, Target{Source: s, Column: int32(at)})
	}
	return false
}

// lookUp pushes all that a bare name could be, the likeliest first, and reports whether it is surely a listed column.
// Engines disagree on where aliases are seen, and on whether they hide columns; then both count.
func (f *frame) lookUp(name string, alone bool) (certain bool) {
	start := len(f.targets)
	likelier := func(push func()) {
		before := len(f.targets)
		if push(); before > start {
			f.doubt(before)
		}
	}
	for at := f; at != nil; at = at.outer {
		listed, scoping := false, f.dialect.Scoping
		if scoping.GlobalAliases {
			likelier(func() { at.pushAliases(name, false) })
		}
		likelier(func() { listed = at.pushColumns(name) })
		if !scoping.GlobalAliases && (!listed || at.aliasesMayHide()) {
			likelier(func() { at.pushAliases(name, !at.aliasesMayHide()) })
		}
		if !listed || scoping.GlobalAliases || at.mayMerge(name) {
			likelier(func() { at.pushUnlisted(name) })
		}
		if alone {
			likelier(func() { at.pushWholeRows(name, listed && !scoping.TablesFirst) })
		}
		if listed {
			return !slices.ContainsFunc(f.targets[start:], func(t Target) bool { return t.Doubtful || t.Column < 0 })
		}
	}
	return false
}

func (r *resolver) doubt(start int) {
	for i := range r.targets[start:] {
		r.targets[start+i].Doubtful = true
	}
}

// aliasesMayHide reports whether some engine prefers an alias to a column in the clause being read.
func (f *frame) aliasesMayHide() bool {
	return f.clause != ast.Projections && f.clause != ast.Where && f.clause != ast.From && f.clause != ast.Windows
}

func (f *frame) pushColumns(name string) (listed bool) {
	for _, source := range f.sources() {
		if !source.hidden || f.clause == ast.From && source.Index == f.visible-1 {
			listed = f.pushListed(source, name) || listed
		}
	}
	return listed
}

// pushUnlisted pushes the sources that may have the column without listing it.
func (f *frame) pushUnlisted(name string) {
	for _, source := range f.sources() {
		switch listed := source.index.next(source.Columns, name, 0) >= 0; {
		case source.hidden && listed && f.dialect.Scoping.GlobalAliases:
			f.pushListed(source, name)
		case source.mayHaveMore() && !listed:
			f.targets = append(f.targets, Target{Source: source, Column: Unlisted})
		}
	}
}

// pushWholeRows pushes the sources with the name. The alias of a table function may name its column.
func (f *frame) pushWholeRows(name string, functionsOnly bool) {
	for _, source := range f.sources() {
		if len(source.Alias) == len(name) && strings.EqualFold(source.Alias, name) &&
			(!functionsOnly || source.Name == nil && source.Query == nil) {
			f.targets = append(f.targets, Target{Source: source, Column: WholeRow})
		}
	}
}

// pushAliases pushes the output columns so far that give the name a meaning of their own. Where columns win, that
// leaves out f(x) AS x: it shows that there is a column x.
func (f *frame) pushAliases(name string, columnsWin bool) {
	for at := f.outputs.next(f.q.names, name, 0); at >= 0; at = f.outputs.next(f.q.names, name, at+1) {
		e := &f.q.Columns[at].Expr
		if harmless := (columnsWin || e.Bare() != nil) && f.readsColumn(e, name); !harmless {
			f.targets = append(f.targets, Target{Expr: e})
		}
	}
	for _, e := range f.renames {
		f.targets = append(f.targets, Target{Expr: e, Doubtful: true})
	}
}

// readsColumn reports whether an expression reads a column with the name from the query's own sources.
func (f *frame) readsColumn(e *Expr, name string) bool {
	return slices.ContainsFunc(e.Refs, func(ref Ref) bool {
		if ref.Beside || len(ref.Targets) == 0 {
			return false
		}
		first := ref.Targets[0]
		return first.Source != nil && first.Source.Owner == f.q &&
			(first.Column == Unlisted && ref.Name == name || first.Column >= 0 && first.Source.Columns[first.Column] == name)
	})
}

// readOutputName resolves a key of ORDER BY that is the name of an output column, and reports whether it is one.
func (f *frame) readOutputName(n *ast.Node) bool {
	if len(n.Kids) > 1 || f.q.Open {
		return false
	}
	start, name := len(f.targets), f.dialect.NameOf(n.Kids[0])
	for at := range f.outputs.find(f.q.names, name) {
		if f.same(f.q.names[at], name) {
			f.targets = append(f.targets, Target{Expr: &f.q.Columns[at].Expr})
		}
	}
	if len(f.targets) == start {
		return false
	}
	f.refer(Ref{Node: n, Name: name, Certain: true}, start)
	return true
}

// readStarQualifier resolves the t of t.*, which is a source or a struct.
func (f *frame) readStarQualifier(n *ast.Node) {
	start := len(f.targets)
	for at := f; at != nil; at = at.outer {
		for _, source := range at.sources() {
			if f.qualifies(n.Kids, source) {
				f.targets = append(f.targets, Target{Source: source, Column: WholeRow})
			}
		}
		if len(f.targets) > start {
			f.refer(Ref{Node: n, Certain: true}, start)
			return
		}
	}
	was := f.lenient
	f.lenient = true
	f.readColumn(n)
	f.lenient = was
}
