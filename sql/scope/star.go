package scope

import (
	"slices"

	"github.com/weftsql/weft/sql/ast"
)

// field is a column that * stands for.
type field struct {
	name    string
	targets []Target  // several where a join merges them
	value   *ast.Node // what REPLACE puts in its place
	dropped bool
}

// readStar adds the columns that * or t.* stands for.
func (f *frame) readStar(star *ast.Node) {
	f.q.Partial = f.q.Partial || slices.ContainsFunc(f.q.Sources, isPartial)
	fields, complete := f.starFields(star)
	if complete = f.editFields(fields, star, complete) && complete; !complete {
		rest := f.addRest(star)
		if star.Child(ast.Replace) != nil || star.Child(ast.Rename) != nil {
			f.renames = append(f.renames, &rest.Expr)
		}
		f.reportStar(star, rest)
	}
	if star.Child(ast.Syntax) != nil { // a filter on names, or a function for each column
		return
	}
	for _, field := range fields {
		switch {
		case field.dropped, field.name == "" && !complete:
		case field.value != nil:
			f.addColumn(field.name, field.value, reading{clause: ast.Projections})
		default:
			f.passOn(field.name, star, true, field.targets...)
		}
	}
}

func isPartial(s *Source) bool { return s.partial }

func (f *frame) reportStar(star *ast.Node, rest *Column) {
	problem := Problem{Kind: UnexpandedStar, Node: star}
	for _, target := range rest.Refs[0].Targets {
		if target.Source != nil && target.Source.Open {
			problem.Sources = append(problem.Sources, target.Source)
		}
	}
	if problem.Sources != nil {
		f.Problems = append(f.Problems, problem)
	}
}

// starFields gives the known columns of a star, and reports whether they are all and in order.
func (f *frame) starFields(star *ast.Node) (fields []field, complete bool) {
	if qualifier := star.Child(ast.Name); qualifier != nil {
		for _, source := range f.sources() {
			if f.qualifies(qualifier.Kids, source) {
				return source.fields(), !source.Open
			}
		}
		return nil, false // the fields of a struct
	}
	complete = true
	parts := make([][]field, len(f.q.Sources))
	for i, source := range f.q.Sources {
		if !source.hidden {
			parts[i], complete = source.fields(), complete && !source.Open
		}
	}
	for _, m := range f.merges {
		if !f.q.Sources[m.right].hidden {
			merged, ok := f.mergeFields(m, slices.Concat(parts[m.left:m.right]...), slices.Concat(parts[m.right:m.end]...))
			clear(parts[m.left:m.end])
			parts[m.left], complete = merged, complete && ok
		}
	}
	return slices.Concat(parts...), complete
}

func (s *Source) fields() []field {
	fields, targets := make([]field, len(s.Columns)), make([]Target, len(s.Columns))
	for i, name := range s.Columns {
		targets[i] = Target{Source: s, Column: int32(i)}
		fields[i] = field{name: name, targets: targets[i : i+1 : i+1]}
	}
	return fields
}

func fieldNames(fields []field) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.name
	}
	return names
}

// mergeFields gives the columns of a join with USING or NATURAL, and reports whether that is certain.
func (f *frame) mergeFields(m merge, left, right []field) ([]field, bool) {
	leftNames, rightNames := fieldNames(left), fieldNames(right)
	keys, certain := m.using, true
	if m.natural {
		keys, certain = leftNames, !slices.Contains(leftNames, "") && !slices.Contains(rightNames, "")
	}
	var front []field
	var leftIndex, rightIndex index
	for _, key := range keys {
		l, r := leftIndex.next(leftNames, key, 0), rightIndex.next(rightNames, key, 0)
		if l < 0 || r < 0 || key == "" {
			certain = certain && m.natural
			continue
		}
		left[l].targets, right[r].dropped = slices.Concat(left[l].targets, right[r].targets), true
		if !f.dialect.Scoping.UsingInPlace {
			front = append(front, left[l])
			left[l].dropped = true
		}
	}
	return slices.DeleteFunc(slices.Concat(front, left, right), func(x field) bool { return x.dropped }), certain
}

// editFields applies EXCLUDE, REPLACE and RENAME, and reports whether each of their items named exactly one field.
func (f *frame) editFields(fields []field, star *ast.Node, complete bool) bool {
	names, certain := fieldNames(fields), true
	var x index
	for _, edit := range star.Kids {
		if edit.Kind == ast.Name {
			continue
		}
		if edit.Kind == ast.Syntax {
			return false
		}
		for _, item := range edit.Kids {
			path := editedPath(edit, item)
			if path == nil {
				certain = false
				continue
			}
			name, found := f.dialect.NameOf(path[len(path)-1]), 0
			for at := range x.find(names, name) {
				if len(path) == 1 || f.qualifies(path[:len(path)-1], fields[at].targets[0].Source) {
					found++
					certain = f.editField(&fields[at], edit, item) && certain && (len(path) == 1 || len(fields[at].targets) == 1)
				}
			}
			certain = certain && (found == 1 || found > 1 && edit.Kind == ast.Exclude)
			if found == 0 && complete && !f.q.Partial && len(path) == 1 && !slices.Contains(names, "") {
				f.Problems = append(f.Problems, Problem{UnknownColumn, path[0], name, f.q.Sources, names})
			}
		}
	}
	return certain
}

// editedPath gives the dotted name of the column that an item of EXCLUDE, REPLACE or RENAME is about, or nil.
func editedPath(edit, item *ast.Node) []*ast.Node {
	switch {
	case edit.Kind == ast.Replace && item.Kind == ast.Alias:
		return item.Kids[1:2]
	case edit.Kind != ast.Replace && item.Unalias().Kind == ast.Column:
		return item.Unalias().Kids
	}
	return nil
}

func (f *frame) editField(x *field, edit, item *ast.Node) bool {
	switch {
	case edit.Kind == ast.Exclude:
		x.dropped = true
	case edit.Kind == ast.Replace:
		x.value = item.Unalias()
	case item.Kind == ast.Alias:
		x.name = f.dialect.NameOf(item.AliasName())
	default:
		return false
	}
	return true
}
