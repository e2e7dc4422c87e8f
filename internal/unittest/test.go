// Package unittest checks a model's query against rows written in YAML files.
//
// A test becomes one query for each output that it checks, with its inputs as CTEs. So it creates nothing in the
// database, tests run side by side, and the text of the queries decides the result.
package unittest

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/load"
	"github.com/weftsql/weft/internal/parallel"
)

// folder is where a project keeps its tests.
const folder = "tests"

// Test is one test as it is written.
type Test struct {
	Name string
	Path string // of its file, from the project's folder

	at      config.Value
	project *config.Config
	gateway *config.Gateway
	keys    testKeys
	inputs  []*fixture
	outputs []*fixture // the CTEs, then the query
}

type testKeys struct {
	Model       config.Value `yaml:"model"`
	Description string       `yaml:"description"`
	Schema      string       `yaml:"schema"`
	Gateway     config.Value `yaml:"gateway"`
	Vars        config.Value `yaml:"vars"`
	Inputs      config.Value `yaml:"inputs"`
	Outputs     struct {
		Partial bool         `yaml:"partial"`
		Query   config.Value `yaml:"query"`
		CTEs    config.Value `yaml:"ctes"`
	} `yaml:"outputs"`
}

// files lists a project's test files, relative to its folder.
func files(project *config.Config) (paths []string, err error) {
	paths, err = load.List(project, folder)
	return slices.DeleteFunc(paths, func(path string) bool { return !isTestFile(path) }), err
}

func isTestFile(path string) bool {
	return strings.HasPrefix(filepath.Base(path), "test") && isYAML(path)
}

func isYAML(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".yaml" || extension == ".yml"
}

// readFiles reads test files, and reports all their faults at once.
func readFiles(project *config.Config, paths []string) ([]*Test, error) {
	tests, errs := make([][]*Test, len(paths)), make([]error, len(paths))
	parallel.Each(len(paths), func(i int) { tests[i], errs[i] = readFile(project, paths[i]) })
	return slices.Concat(tests...), diag.Join(errs...)
}

// readFile reads a file again if a test in it names a gateway, whose variables its Jinja must then see.
func readFile(project *config.Config, path string) ([]*Test, error) {
	read := func(gateway *config.Gateway) ([]*Test, error) {
		document, err := project.ReadYAML(path, gateway.Variables)
		if err != nil {
			return nil, err
		}
		return readTests(project, document)
	}
	tests, err := read(project.Gateway)
	if i := slices.IndexFunc(tests, func(t *Test) bool { return t.gateway != project.Gateway }); i >= 0 {
		return read(tests[i].gateway)
	}
	return tests, err
}

func readTests(project *config.Config, document config.Value) (tests []*Test, err error) {
	if !document.IsMapping() && !document.IsNull() {
		return nil, document.Errorf("a test file must map the names of tests to their definitions")
	}
	var errs []error
	for at := range document.Children() {
		path, _ := at.Place()
		t := &Test{Name: at.Key(), Path: path, at: at, project: project, gateway: project.Gateway}
		tests, errs = append(tests, t), append(errs, t.read())
	}
	return tests, diag.Join(errs...)
}

func (t *Test) read() error {
	keys := &t.keys
	if err := t.at.Decode(keys); err != nil {
		return err
	}
	if name := strings.ToLower(keys.Gateway.Text()); name != "" {
		if t.project.Gateways[name] == nil {
			return keys.Gateway.Errorf("no gateway is named %s", name).Suggest(name, slices.Collect(maps.Keys(t.project.Gateways)))
		}
		t.gateway = t.project.Gateways[name]
	}
	for _, section := range []config.Value{keys.Vars, keys.Inputs, keys.Outputs.CTEs} {
		if !section.IsMapping() && !section.IsNull() {
			return section.KeyErrorf("%s must map names to values", section.Key())
		}
	}
	var errs []error
	add := func(to *[]*fixture, name string, at config.Value, partial bool) {
		f, err := t.readFixture(name, at, partial)
		*to, errs = append(*to, f), append(errs, err)
	}
	for at := range keys.Inputs.Children() {
		add(&t.inputs, at.Key(), at, false)
	}
	for at := range keys.Outputs.CTEs.Children() {
		add(&t.outputs, at.Key(), at, keys.Outputs.Partial)
	}
	if !keys.Outputs.Query.IsNull() {
		add(&t.outputs, "", keys.Outputs.Query, keys.Outputs.Partial)
	}
	switch {
	case keys.Model.Text() == "":
		return t.at.KeyErrorf("%s names no model", t.Name).WithHint("add model: schema.name")
	case len(t.outputs) == 0:
		return t.at.KeyErrorf("%s expects nothing", t.Name).WithHint("add outputs with query or ctes; write [] for no rows")
	}
	return diag.Join(errs...)
}
