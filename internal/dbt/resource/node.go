// Package resource is the vocabulary of a dbt project: its nodes and macros, and the graph that holds them.
// A part of a graph is stored in state, so the JSON of these types is a stored format.
package resource

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/diag"
)

// Type is what dbt calls resource_type.
type Type string

// The types.
const (
	Model     Type = "model"
	Seed      Type = "seed"
	Snapshot  Type = "snapshot"
	Source    Type = "source"
	Test      Type = "test"
	UnitTest  Type = "unit_test"
	Analysis  Type = "analysis"
	Exposure  Type = "exposure"
	Operation Type = "operation"
)

// Referable reports whether ref() finds nodes of the type.
func (t Type) Referable() bool { return t == Model || t == Seed || t == Snapshot }

// Excerpt is a part of a file.
type Excerpt struct {
	Path string `json:"path,omitempty"` // from the root project's folder
	Line int    `json:"line,omitempty"` // how many lines of the file come before it
	Text string `json:"text,omitempty"`
}

// File gives the excerpt as a file in which its lines have their own numbers.
func (e Excerpt) File() diag.File {
	return diag.File{Path: e.Path, Text: strings.Repeat("\n", e.Line) + e.Text}
}

// Errorf reports a fault at the start of the excerpt.
func (e Excerpt) Errorf(format string, args ...any) *diag.Error {
	return e.File().Errorf(e.Line, e.Line+min(len(e.Text), 1), format, args...)
}

// Node is one resource.
type Node struct {
	Excerpt
	ID      string   `json:"id"`
	Type    Type     `json:"type"`
	Package string   `json:"package"`
	Name    string   `json:"name"`
	Source  string   `json:"source,omitempty"` // the source that a table belongs to
	Version string   `json:"version,omitempty"`
	Latest  string   `json:"latest,omitempty"` // of the model's versions
	FQN     []string `json:"fqn,omitempty"`

	Original string `json:"original,omitempty"` // its file, from its package's folder
	Inner    string `json:"inner,omitempty"`    // and from the folder of its type

	Database string `json:"database,omitempty"`
	Schema   string `json:"schema,omitempty"`
	Alias    string `json:"alias,omitempty"`

	Config     Data     `json:"config,omitzero"`
	Properties Data     `json:"properties,omitzero"` // its entry in a property file
	Generic    *Generic `json:"generic,omitempty"`
	Needs      []string `json:"needs,omitempty"` // the IDs of what it refers to
}

// Generic is the use of a generic test.
type Generic struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace,omitempty"`
	Column    string `json:"column,omitempty"`
	Tested    string `json:"tested"` // an ID
	Arguments Data   `json:"arguments"`
}

// The keys of a node's configuration that hold hooks.
const (
	PreHook  = "pre-hook"
	PostHook = "post-hook"
)

// Materialized says how the node is stored.
func (n *Node) Materialized() string { return n.Config.Text("materialized") }

// Ephemeral reports whether the node is inlined in its readers.
func (n *Node) Ephemeral() bool { return n.Materialized() == "ephemeral" }

// Microbatch reports whether the node is loaded one period at a time.
func (n *Node) Microbatch() bool {
	return n.Materialized() == "incremental" && n.Config.Text("incremental_strategy") == "microbatch"
}

// Tags are those of the node's configuration, each once.
func (n *Node) Tags() []string {
	tags := append([]string{}, n.Config.Texts("tags")...)
	slices.Sort(tags)
	return slices.Compact(tags)
}

// Hooks gives the templates under PreHook or PostHook.
func (n *Node) Hooks(key string) (hooks []Excerpt) {
	for _, hook := range n.Config.Maps(key) {
		hooks = append(hooks, Excerpt{Path: n.Path + " (" + key + ")", Text: hook.Text("sql")})
	}
	return hooks
}

// Describe gives the node as templates and the manifest show it.
func (n *Node) Describe() Data {
	d := NewData("name", n.Name, "resource_type", string(n.Type), "package_name", n.Package, "path", n.Inner,
		"original_file_path", n.Original, "unique_id", n.ID, "fqn", n.FQN, "config", Plain(n.Config.Dict()),
		"tags", n.Tags(), "description", n.Properties.Text("description"), "meta", Plain(n.Config.Map("meta").Dict()))
	if n.Type != Source {
		d.Set("depends_on", NewData("macros", []string{}, "nodes", append([]string{}, n.Needs...)))
	}
	switch n.Type {
	case UnitTest:
		return d
	case Exposure:
		return d.With(n.pick("type", "label", "maturity", "url"), NewData("owner", NewData("name", nil, "email", nil).With(n.Properties.Map("owner"))))
	}
	d = d.With(NewData("database", n.Database, "schema", n.Schema, "columns", n.describeColumns()))
	if n.Type == Source {
		d.Map("config").Set("freshness", Plain(n.Config.Get("freshness")))
		return d.With(n.pick("loaded_at_field"), NewData("source_name", n.Source, "identifier", n.Alias,
			"source_description", n.Properties.Text("source_description"), "loader", n.Properties.Text("loader")))
	}
	d = d.With(NewData("alias", n.Alias, "raw_code", n.Text))
	if n.Type == Model {
		d = d.With(NewData("version", OrNone(n.Version), "latest_version", OrNone(n.Latest), "group", n.Config.Get("group"),
			"access", cmp.Or(n.Config.Text("access"), "protected"), "contract", NewData("enforced", n.Config.Map("contract").Flag("enforced", false))))
	}
	if g := n.Generic; g != nil {
		d = d.With(NewData("column_name", OrNone(g.Column), "attached_node", g.Tested,
			"test_metadata", NewData("name", g.Name, "namespace", OrNone(g.Namespace), "kwargs", Plain(g.Arguments.Dict()))))
	}
	return d
}

// pick gives some of the node's properties, with nil for those that it lacks.
func (n *Node) pick(keys ...string) Data {
	picked := NewData()
	for _, key := range keys {
		picked.Set(key, Plain(n.Properties.Get(key)))
	}
	return picked
}

func (n *Node) describeColumns() Data {
	columns := NewData()
	for _, column := range n.Properties.Maps("columns") {
		name, config := column.Text("name"), column.Map("config")
		columns.Set(name, NewData("name", name, "description", column.Text("description"), "data_type", OrNone(column.Text("data_type")),
			"meta", Plain(column.Map("meta").With(config.Map("meta")).Dict()), "quote", column.Get("quote"),
			"tags", slices.Concat([]string{}, column.Texts("tags"), config.Texts("tags"))))
	}
	return columns
}

// OrNone gives nil for an empty text.
func OrNone(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// Section is the key under which the manifest, and the graph that templates see, list nodes of the type.
func (t Type) Section() string {
	if t == Source || t == Exposure || t == UnitTest {
		return string(t) + "s"
	}
	return "nodes"
}

// CompiledPath is where the node's SQL goes in the target folder.
func (n *Node) CompiledPath() string {
	name := path.Join("/", n.Original)
	if n.Generic != nil || n.Type == Snapshot { // a file can hold several
		name = path.Join(name, path.Base(n.Name)+".sql")
	}
	return path.Join("compiled", path.Base(n.Package), name)
}
