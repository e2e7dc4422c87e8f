// Package snapshot is the vocabulary of what is deployed: environments, the versions of models in them, and the
// tables that hold their rows. These types are stored in state, so their JSON is a stored format.
package snapshot

import (
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
)

// Snapshot is one version of a model: all that planning needs, without its SQL.
type Snapshot struct {
	Name    relation.Name  `json:"name"`
	Project string         `json:"project,omitempty"`
	Gateway string         `json:"gateway,omitempty"`
	Kind    model.KindName `json:"kind"`
	Tags    []string       `json:"tags,omitempty"`

	Definition  string `json:"definition"`         // the key of its stored source
	Fingerprint string `json:"fingerprint"`        // changes with any edit that is worth deploying
	Digest      string `json:"digest"`             // changes when its rows or columns can
	Shape       string `json:"shape,omitempty"`    // changes with the names of its columns
	Comments    string `json:"comments,omitempty"` // changes with its columns' descriptions, which it can inherit
	Audits      string `json:"audits,omitempty"`

	Parents    []relation.Name `json:"parents,omitempty"`
	AuditReads []relation.Name `json:"audit_reads,omitempty"`
	Sources    []relation.Name `json:"sources,omitempty"`

	Schedule    model.Schedule `json:"schedule"`
	Loading     Loading        `json:"loading,omitempty"`
	ForwardOnly bool           `json:"forward_only,omitempty"`
	Protected   bool           `json:"protected,omitempty"` // disable_restatement

	Table   relation.Name `json:"table,omitzero"`   // what production would read
	Preview relation.Name `json:"preview,omitzero"` // what this environment reads instead, never promoted
	View    relation.Name `json:"view,omitzero"`    // where this environment shows it, if it does
}

// Relation is the physical table or view that the environment reads. For a kind that is not stored it names
// only the ledger of its audits, if it has any.
func (s *Snapshot) Relation() relation.Name {
	if !s.Preview.IsZero() {
		return s.Preview
	}
	return s.Table
}

// HoldsRows reports whether the model has a table, which outlives changes upstream that do not reach it.
func (s *Snapshot) HoldsRows() bool {
	return s.Kind.Stored() && s.Kind != model.View
}

// Publishable reports whether an environment can have a view of the model.
func (s *Snapshot) Publishable() bool { return s.Kind.Stored() }

// Prerequisites are the models that must be loaded before this one.
func (s *Snapshot) Prerequisites() []relation.Name {
	if len(s.AuditReads) == 0 {
		return s.Parents
	}
	return append(s.Parents[:len(s.Parents):len(s.Parents)], s.AuditReads...)
}
