package snapshot

import (
	"github.com/weftsql/weft/internal/interval"
	"github.com/weftsql/weft/internal/relation"
)

// Production is the name of the one environment that is not for development.
const Production = "prod"

// Environment is a set of snapshots under a name. A nil environment is one that does not exist, and is empty.
type Environment struct {
	Name      string        `json:"name"`
	Revision  int64         `json:"revision"`           // counts its promotions
	Rules     int           `json:"rules"`              // the version of the hashing rules that its digests follow
	Start     interval.Time `json:"start,omitempty"`    // a development environment loads nothing earlier
	InPlace   bool          `json:"in_place,omitempty"` // its tables bear the models' names, and it has no views
	Snapshots []*Snapshot   `json:"snapshots"`          // parents first
}

// All lists the snapshots, parents first.
func (e *Environment) All() []*Snapshot {
	if e == nil {
		return nil
	}
	return e.Snapshots
}

// Version is the revision, or 0 for an environment that does not exist.
func (e *Environment) Version() int64 {
	if e == nil {
		return 0
	}
	return e.Revision
}

// ByName indexes the snapshots.
func (e *Environment) ByName() map[relation.Name]*Snapshot {
	index := make(map[relation.Name]*Snapshot, len(e.All()))
	for _, s := range e.All() {
		index[s.Name] = s
	}
	return index
}

// Tables gives every table that the environments read or would promote.
func Tables(environments ...*Environment) map[relation.Name]bool {
	used := map[relation.Name]bool{}
	for _, e := range environments {
		for _, s := range e.All() {
			used[s.Table], used[s.Preview] = true, true
		}
	}
	delete(used, relation.Name{})
	return used
}
