package audit

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/weftsql/weft/internal/macro"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect/duckdb"
	"github.com/weftsql/weft/sql/parse"
)

//go:embed builtin.sql
var builtinSQL string

const (
	opening     = "AUDIT (name "
	nonBlocking = "_non_blocking"
)

// builtins parses each audit only when a model uses it.
var builtins = sync.OnceValue(func() map[string]func() *Audit {
	texts := strings.Split(builtinSQL, opening)
	table := make(map[string]func() *Audit, len(texts))
	for _, text := range texts[1:] {
		name := text[:strings.IndexAny(text, ",)")]
		table[name] = sync.OnceValue(func() *Audit { return parseBuiltin(name, texts[0]+opening+text) })
	}
	return table
})

func parseBuiltin(name, text string) *Audit {
	script, err := parse.Script(text, parse.Options{Dialect: duckdb.Dialect(), Templates: true})
	if err != nil {
		panic(err) // the text is a constant
	}
	script = macro.Relocate(script, ast.Span{})
	a := &Audit{Name: name, Blocking: true, Query: script.Last(), Defaults: map[string]*ast.Node{"condition": macro.Literal(nil)}}
	for _, statement := range script.Kids {
		if macro.IsDefinition(statement) {
			a.Definitions = append(a.Definitions, statement)
		}
	}
	for _, defaults := range script.KidsOf(ast.Header)[1:] {
		for _, item := range defaults.Kids[0].Items() {
			name, value := macro.Named(item)
			a.Defaults[name] = value
		}
	}
	a.params = builtinParameters(a)
	return a
}

// Builtin gives the built-in audit of that lower-case name, or nil.
func Builtin(name string) *Audit {
	base, soft := strings.CutSuffix(name, nonBlocking)
	find := builtins()[base]
	if find == nil {
		return nil
	}
	a := *find()
	a.Name, a.Blocking = name, !soft
	return &a
}

// BuiltinNames lists the built-in audits, with their twins that do not block.
func BuiltinNames() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(builtins())) {
		names = append(names, name, name+nonBlocking)
	}
	return names
}

// builtinParameters lists the arguments that a built-in audit takes.
func builtinParameters(a *Audit) []string {
	params := slices.Collect(maps.Keys(a.Defaults))
	for n := range a.Query.All() {
		if n.Kind == ast.MacroVar && n.Text != "this_model" && !slices.Contains(params, n.Text) {
			params = append(params, n.Text)
		}
	}
	slices.Sort(params)
	return params
}

// builtinParameter finds the parameter for an argument that SQLMesh's code and its manual name differently.
func builtinParameter(name string, params []string) string {
	for _, pair := range [...][2]string{
		{"column_a", "column"}, {"column_b", "target_column"}, {"source_column", "column"}, {"target_column", "field"},
	} {
		if name == pair[0] && !slices.Contains(params, name) && slices.Contains(params, pair[1]) {
			return pair[1]
		}
	}
	return name
}
