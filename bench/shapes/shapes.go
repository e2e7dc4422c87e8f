package main

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// rows is the usual root. Every root has "* 2", which measure.sh edits.
const rows = "SELECT i::INT AS id, (i * 2)::INT AS amount FROM range(10) AS r(i)"

var shapes = map[string]func(p *project, size int){
	"views":    chain("VIEW"),
	"tables":   chain("FULL"),
	"embedded": chain("EMBEDDED"),
	"readers":  readers,
	"columns":  columns,
	"union":    union,
	"seed":     seed,
	"batches":  batches,
	"tests":    tests,
}

// chain has models of one kind, each of which reads the one before.
func chain(kind string) func(*project, int) {
	return func(p *project, depth int) {
		p.model("root", "kind FULL", rows)
		parent := "root"
		for i := range depth {
			name := fmt.Sprint("m", i)
			p.model(name, "kind "+kind, "SELECT id, amount + 1 AS amount FROM s."+parent)
			parent = name
		}
		p.model("last", "kind FULL", "SELECT id, amount FROM s."+parent)
	}
}

func readers(p *project, count int) {
	p.model("root", "kind FULL", rows)
	for i := range count {
		p.model(fmt.Sprint("m", i), "kind FULL", fmt.Sprintf("SELECT id, amount + %d AS amount FROM s.root", i))
	}
	p.model("last", "kind FULL", "SELECT id, amount FROM s.m0")
}

// columns passes them through a star, CTEs, a join and a merge.
func columns(p *project, count int) {
	p.model("root", "kind FULL", "SELECT i AS id, i * 2 AS amount,\n"+repeat(count, "i + %[1]d AS c%[1]d", ",\n")+"\nFROM range(10) AS r(i)")
	p.model("star", "kind VIEW", "SELECT * FROM s.root")
	p.model("last", "kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id)", "WITH a AS (SELECT * FROM s.star)\nSELECT a.id, b.amount,\n"+
		repeat(count, "a.c%[1]d + b.c%[1]d AS c%[1]d", ",\n")+"\nFROM a JOIN s.root AS b ON a.id = b.id")
}

func union(p *project, branches int) {
	p.model("root", "kind FULL", rows)
	p.model("last", "kind FULL", repeat(branches, "SELECT id, amount + %d AS amount FROM s.root", "\nUNION ALL\n"))
}

// seed declares no types, so they are inferred.
func seed(p *project, megabytes int) {
	p.stream("seeds/raw.csv", func(w io.Writer) error {
		written, err := io.WriteString(w, "id,day,amount,price,region,note\n")
		for i, n := 0, 0; err == nil && written < megabytes<<20; i, written = i+1, written+n {
			n, err = fmt.Fprintf(w, "%d,2024-01-%02d,%d,%d.%02d,region %d,\"order %x, paid\"\n", i, i%31+1, i%997, i%89, i%100, i%7, i*7919)
		}
		return err
	})
	p.model("raw", "kind SEED (path '$root/seeds/raw.csv')", "")
	p.model("root", "kind VIEW", "SELECT id, region, amount * 2 AS amount FROM s.raw")
	p.model("last", "kind FULL", "SELECT region, SUM(amount) AS amount FROM s.root GROUP BY region")
}

// batches loads one day at a time, up to the day that measure.sh takes for today.
func batches(p *project, days int) {
	start := time.Date(2024, time.February, 1-days, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	p.model("root", "kind INCREMENTAL_BY_TIME_RANGE (time_column day, batch_size 1), start '"+start+"', audits (not_null(columns := (id)))",
		"SELECT @start_date AS day, i AS id, i * 2 AS amount FROM range(10) AS r(i)")
	p.model("last", "kind FULL", "SELECT id, SUM(amount) AS amount FROM s.root GROUP BY id")
}

func tests(p *project, count int) {
	p.model("root", "kind FULL", rows)
	p.model("last", "kind FULL", "SELECT id, SUM(amount) AS amount FROM s.root GROUP BY id")
	p.file("tests/test_last.yaml", repeat(count, `test_%[1]d:
  model: s.last
  inputs:
    s.root: [{id: 1, amount: %[1]d}, {id: 1, amount: 0}]
  outputs:
    query: [{id: 1, amount: %[1]d}]
`, ""))
}

// repeat fills in the format with 0, 1, 2 and so on.
func repeat(count int, format, separator string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, separator)
}
