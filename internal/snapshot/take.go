package snapshot

import (
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/weftsql/weft/internal/model"
)

// Take makes the snapshot of a linked model with the digest of its signature. A plan chooses its tables and view.
func Take(m *model.Model, digest string) *Snapshot {
	s := &Snapshot{
		Name: m.Name, Project: m.Project, Gateway: m.Gateway, Kind: m.Kind.Name, Tags: m.Tags,
		Fingerprint: m.Fingerprint, Digest: digest, Audits: m.AuditsHash,
		Shape: shortHash(m.Columns), Comments: shortHash(comments(m)),
		Parents: m.Parents, AuditReads: m.AuditReads, Sources: m.Sources,
		Schedule: m.Schedule, Loading: loadingOf(m),
		ForwardOnly: m.Kind.ForwardOnly, Protected: m.Kind.DisableRestatement,
	}
	if m.Gateway != "" {
		s.Digest = Hash(digest, m.Gateway)
	}
	// Within one batch a model cannot see the days that the same batch writes.
	if m.Kind.Name == model.TimeRange && m.ReadsItself && s.Schedule.BatchSize == 0 {
		s.Schedule.BatchSize = 1
	}
	return s
}

func loadingOf(m *model.Model) Loading {
	switch m.Kind.Name {
	case model.Embedded, model.External, model.Hooks:
		if m.AuditsHash != "" {
			return Whole
		}
		return Never
	case model.Seed:
		return Once
	case model.View:
		// Most views are always up to date. These freeze something when they are created, or have work to repeat.
		if m.Kind.Materialized || m.UsesTime || m.Opaque != "" || m.Columns == nil || m.AuditsHash != "" || len(m.Statements) > 0 {
			return Whole
		}
		return Once
	case model.Full, model.Audit:
		return Whole
	case model.TimeRange:
		if m.ReadsItself {
			return InOrder
		}
		return ByInterval
	case model.UniqueKey, model.Partition:
		if m.ReadsItself || m.Kind.WhenMatched != nil || m.Kind.MergeFilter != nil {
			return Appending
		}
		return Merging
	case model.SCDByTime, model.SCDByColumn:
		return History
	}
	return Appending
}

func comments(m *model.Model) (texts []string) {
	for _, column := range slices.Sorted(maps.Keys(m.ColumnDescriptions)) {
		texts = append(texts, column, m.ColumnDescriptions[column])
	}
	return texts
}

// Hash gives 128 bits, in hexadecimal, that stand for the parts.
func Hash(parts ...string) string {
	sum := xxh3.HashString128(strings.Join(parts, "\x00")).Bytes()
	return hex.EncodeToString(sum[:])
}

func shortHash(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return Hash(parts...)[:16]
}
