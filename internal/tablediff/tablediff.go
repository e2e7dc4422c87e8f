// Package tablediff compares two tables of one database: their columns, and their rows by a key.
//
// The engine does the work, and creates no table for it. One scan of each table gives all counts; duplicate keys
// and samples cost one more each.
package tablediff

import (
	"context"
	"fmt"
	"slices"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/relation"
)

// MaxDecimals is the most decimal places that a floating-point number can be relied on to hold.
const MaxDecimals = 15

// The two sides, as indexes.
const (
	Source = iota
	Target
)

// Key is a part of what identifies a row.
type Key struct {
	Name string
	SQL  string // in the engine's dialect; "" for the column of that name
}

// Options say how to compare.
type Options struct {
	Keys     []Key
	Skip     []string // columns to leave out
	Where    string   // a condition on the rows of both tables, in the engine's dialect
	Decimals int      // floating-point numbers are rounded to so many places
	Samples  int      // how many rows to give of each sort of difference
}

// Diff is how a target table differs from a source table.
type Diff struct {
	Columns []Column // without the skipped ones; keys are first
	Sides   [2]Side
	Common  int64 // pairs of rows with one key
	Changed int64 // those of them that differ
	Sample  []Change
}

// Column is a column of either table.
type Column struct {
	Name    string
	Types   [2]string // "" on a side that lacks it
	Key     bool
	Changed int64 // in how many common rows it differs
}

// Compared reports whether the column's values are compared within common rows.
func (c Column) Compared() bool { return !c.Key && c.Types[Source] != "" && c.Types[Target] != "" }

// Side is what is found in one table.
type Side struct {
	Rows       int64
	Only       int64 // rows without a partner
	NullKeys   int64 // rows with NULL in their key, which pairs with NULL
	Duplicates int64 // rows beyond the first of their key
	Sample     []Row // of the rows without a partner
}

// Row has a value for each of a diff's Columns, as text; nil is NULL.
type Row []*string

// Change is a pair of rows that differ.
type Change struct {
	Rows    [2]Row
	Differs []bool // for each column
}

// Equal reports whether the tables have the same columns, types and rows.
func (d *Diff) Equal() bool {
	retyped := func(c Column) bool { return c.Types[Source] != c.Types[Target] }
	return d.sameRows() && !slices.ContainsFunc(d.Columns, retyped)
}

func (d *Diff) sameRows() bool { return d.Changed+d.Sides[Source].Only+d.Sides[Target].Only == 0 }

// Compare compares the source table with the target table.
func Compare(ctx context.Context, s *engine.Session, tables [2]relation.Name, options Options) (*Diff, error) {
	if options.Decimals < 0 || options.Decimals > MaxDecimals {
		return nil, fmt.Errorf("the number of decimals must be from 0 to %d", MaxDecimals)
	}
	fields, err := matchFields(ctx, s, tables, options)
	if err != nil {
		return nil, err
	}
	q := &query{engine: s.Engine(), tables: tables, fields: fields, Options: options}
	diff, err := count(ctx, s, q)
	if err != nil {
		return nil, err
	}
	if first := diff.Sides; first[Source].Duplicates+first[Target].Duplicates > 0 {
		q.numbered = true
		if diff, err = count(ctx, s, q); err != nil {
			return nil, err
		}
		diff.Sides[Source].Duplicates, diff.Sides[Target].Duplicates = first[Source].Duplicates, first[Target].Duplicates
	}
	if options.Samples > 0 && !diff.sameRows() {
		err = sample(ctx, s, q, diff)
	}
	return diff, err
}

func count(ctx context.Context, s *engine.Session, q *query) (*Diff, error) {
	d := &Diff{Columns: make([]Column, len(q.fields))}
	counts := []any{&d.Common, &d.Changed}
	for i := range d.Sides {
		counts = append(counts, &d.Sides[i].Rows, &d.Sides[i].NullKeys, &d.Sides[i].Duplicates)
	}
	for i, f := range q.fields {
		if d.Columns[i] = f.Column; f.Compared() {
			counts = append(counts, &d.Columns[i].Changed)
		}
	}
	err := s.Query(ctx, q.counts(), nil, func(scan func(...any) error) error { return scan(counts...) })
	for i := range d.Sides {
		d.Sides[i].Only = d.Sides[i].Rows - d.Common
	}
	return d, err
}

func sample(ctx context.Context, s *engine.Session, q *query, d *Diff) error {
	n := len(q.fields)
	return s.Query(ctx, q.samples(), nil, func(scan func(...any) error) error {
		var side int
		var paired bool
		change := Change{Rows: [2]Row{make(Row, n), make(Row, n)}, Differs: make([]bool, n)}
		cells := []any{&side, &paired}
		for i := range n {
			cells = append(cells, &change.Rows[0][i], &change.Rows[1][i], &change.Differs[i])
		}
		if err := scan(cells...); err != nil {
			return err
		}
		if paired {
			d.Sample = append(d.Sample, change)
		} else {
			d.Sides[side].Sample = append(d.Sides[side].Sample, change.Rows[0])
		}
		return nil
	})
}
