// Command shapes writes a DuckDB project that is extreme in one way, to find costs that grow faster than the project.
//
//	go run ./bench/shapes SHAPE SIZE FOLDER
//
// In every shape, all depends on the model s.root, and the model s.last has a column amount. measure.sh, beside this
// file, takes such a project through the commands.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

const config = `gateways:
  local:
    connection: {type: duckdb, database: db.db}
model_defaults: {dialect: duckdb, start: '2024-01-01'}
linter:
  enabled: true
  rules: [ambiguousorinvalidcolumn, invalidselectstarexpansion]
`

func main() {
	log.SetFlags(0)
	if len(os.Args) != 4 || shapes[os.Args[1]] == nil {
		log.Fatalf("usage: shapes SHAPE SIZE FOLDER, where SHAPE is one of %v", slices.Sorted(maps.Keys(shapes)))
	}
	size, err := strconv.Atoi(os.Args[2])
	if err != nil || size < 1 {
		log.Fatalf("the size %q is not a positive number", os.Args[2])
	}
	p := &project{dir: os.Args[3]}
	p.file("config.yaml", config)
	shapes[os.Args[1]](p, size)
	if p.err != nil {
		log.Fatal(p.err)
	}
}

// project writes files until one fails.
type project struct {
	dir string
	err error
}

func (p *project) model(name, properties, query string) {
	p.file("models/"+name+".sql", fmt.Sprintf("MODEL (name s.%s, %s);\n\n%s\n", name, properties, query))
}

func (p *project) file(name, text string) {
	p.stream(name, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func (p *project) stream(name string, write func(io.Writer) error) {
	if p.err == nil {
		p.err = create(filepath.Join(p.dir, name), write)
	}
}

func create(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	return errors.Join(write(buffered), buffered.Flush(), file.Close())
}
