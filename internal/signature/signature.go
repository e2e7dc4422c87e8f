// Package signature decides how far a change reaches.
//
// A model has a row signature, which covers all that decides which rows it has, and a signature for each column. If
// two versions agree in the row signature and in some columns, then those columns hold the same rows in both. A
// reader's signatures are made from those of just what it reads, so a change goes no further than it can matter.
// Whatever is in doubt depends on more, never on less.
package signature

import (
	"context"
	"encoding/hex"
	"runtime"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/graph"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
)

// Rules numbers the hashing rules. Raise it whenever an unchanged model would get other signatures.
const Rules = 1

// Signature is the identity of a model's data.
type Signature struct {
	rows    hash
	names   []string // nil when the columns are unknown
	columns []hash   // by place in names
	whole   hash     // all columns, known or not, with their names and order
	digest  hash
	uses    []*use
}

// use is what a model reads of a parent.
type use struct {
	name    relation.Name
	parent  *Signature
	columns []bool // by place in parent.names
	whole   bool
}

// All gives the signature of every model.
func All(models *model.Set) map[relation.Name]*Signature {
	all := make(map[relation.Name]*Signature, len(models.All()))
	names := make([]relation.Name, len(models.All()))
	for i, m := range models.All() {
		names[i], all[m.Name] = m.Name, &Signature{}
	}
	parents := func(name relation.Name) []relation.Name { return models.Get(name).Parents }
	graph.Run(context.Background(), names, parents, runtime.GOMAXPROCS(0), func(name relation.Name) error {
		*all[name] = sign(models.Get(name), all)
		return nil
	})
	return all
}

// Digest is equal for two versions of a model when the table of one serves the other.
func (s *Signature) Digest() string {
	bytes := s.digest.Bytes()
	return hex.EncodeToString(bytes[:])
}

// Breaking reports whether a reader of named columns could see a change: the rows changed, or a column changed or went.
func Breaking(before, after *Signature) bool {
	if before.rows != after.rows {
		return true
	}
	if before.names == nil || after.names == nil {
		return before.whole != after.whole
	}
	return len(changed(before, after)) > 0
}

// changed gives the places of the columns of a that b lacks, or has with another signature.
func changed(a, b *Signature) []int {
	other := make(map[string]hash, len(b.names))
	for i, name := range b.names {
		other[strings.ToLower(name)] = b.columns[i]
	}
	var places []int
	for i, name := range a.names {
		if other[strings.ToLower(name)] != a.columns[i] {
			places = append(places, i)
		}
	}
	return places
}

// Reasons says which changes of its parents reach a model: "column amount of shop.orders", "the rows of shop.orders".
// A parent that is missing from before gives no reason.
func Reasons(name relation.Name, before, after map[relation.Name]*Signature) []string {
	if after[name] == nil {
		return nil
	}
	uses := slices.Clone(after[name].uses)
	slices.SortFunc(uses, func(a, b *use) int { return relation.Compare(a.name, b.name) })
	var reasons []string
	for _, u := range uses {
		if old := before[u.name]; old != nil {
			for _, part := range u.changedSince(old) {
				reasons = append(reasons, part+" of "+u.name.String())
			}
		}
	}
	return reasons
}

func (u *use) changedSince(old *Signature) (parts []string) {
	switch {
	case old.rows != u.parent.rows:
		return []string{"the rows"}
	case old.whole == u.parent.whole:
		return nil
	}
	for _, at := range changed(u.parent, old) {
		if u.whole || u.columns[at] {
			parts = append(parts, "column "+u.parent.names[at])
		}
	}
	if parts == nil && u.whole {
		return []string{"the columns"}
	}
	return parts
}
