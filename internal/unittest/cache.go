package unittest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/weftsql/weft/internal/atomicfile"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/scope"
)

// key is a hash of all that decides the result of a test.
type key [sha256.Size]byte

// cache is the keys of tests that have passed. Its file is those keys and nothing else, so damage can only lose some.
type cache struct {
	path   string // "" for no cache
	binary string // another build of weft holds another DuckDB, and may compare otherwise
	before map[key]bool

	adding sync.Mutex
	passed map[key]bool
}

func openCache(path string) *cache {
	c := &cache{before: map[key]bool{}, passed: map[key]bool{}}
	executable, _ := os.Executable()
	info, err := os.Stat(executable)
	if err != nil || path == "" {
		return c
	}
	c.path, c.binary = path, fmt.Sprint(executable, info.Size(), info.ModTime().UnixNano())
	content, _ := os.ReadFile(path) // without it, all tests run
	for ; len(content) >= len(key{}); content = content[len(key{}):] {
		c.before[key(content)] = true
	}
	return c
}

func (c *cache) key(p *program) key {
	hash := sha256.New()
	write := func(parts ...any) { _, _ = fmt.Fprintf(hash, "%#v", parts) }
	write(c.binary, p.definitions)
	for _, k := range p.checks {
		write(k.sql, k.expected, k.ordered, k.partial, k.rows.columns, k.rows.rows)
		if k.csv != nil {
			settings, _ := json.Marshal(k.csv.Settings)
			write(k.csv.Content, settings)
		}
	}
	return key(hash.Sum(nil))
}

func (c *cache) add(k key) {
	c.adding.Lock()
	defer c.adding.Unlock()
	c.passed[k] = true
}

// save keeps earlier keys too, for other selections and branches, until they far outnumber those of this run.
func (c *cache) save() {
	const spare = 10_000
	keys := maps.Clone(c.before)
	if maps.Copy(keys, c.passed); c.path == "" || len(keys) == len(c.before) {
		return
	}
	if len(keys) > 2*len(c.passed)+spare {
		keys = c.passed
	}
	var content []byte
	for k := range keys {
		content = append(content, k[:]...)
	}
	_ = atomicfile.Write(c.path, content) // a project in a read-only folder can still be tested
}

// repeatable reports whether the text of the queries alone decides their rows: no clock, chance, file or table.
func (p *program) repeatable(d *dialect.Dialect) bool {
	return len(p.definitions) == 0 && !slices.ContainsFunc(p.checks, func(k check) bool {
		return !isClosed(k.sql, d) || k.expected != "" && !isClosed(k.expected, d)
	})
}

func isClosed(query string, d *dialect.Dialect) bool {
	tree, err := parse.Query(query, parse.Options{Dialect: d})
	if err != nil || len(scope.Tables(tree, d)) > 0 {
		return false
	}
	for n := range tree.All() {
		switch n.Kind {
		case ast.Call, ast.Niladic:
			if f := d.Function(n.Text); !f.Known() || f.Is(dialect.Volatile) || readsClock(n, d) {
				return false
			}
		case ast.Table:
			source := n.Kids[0]
			if source.Is(ast.String) || source.Is(ast.Method) || source.Is(ast.Call) && !slices.Contains([]string{"UNNEST", "RANGE", "GENERATE_SERIES"}, strings.ToUpper(source.Text)) {
				return false
			}
		case ast.Syntax, ast.Clause:
			if strings.Contains(n.Text, "SAMPLE") {
				return false
			}
		}
	}
	return true
}
