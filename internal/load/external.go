package load

import (
	"strings"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialects"
	"github.com/weftsql/weft/sql/print"
)

// externalModels reads a YAML list of tables. Each entry is rewritten as a MODEL block, so that it is compiled, stored
// and shown as any other model is.
func (p *project) externalModels(file diag.File) (models []*model.Model, err error) {
	list, err := config.ParseYAML(file)
	if err != nil {
		return nil, err
	}
	if !list.IsList() && !list.IsNull() {
		return nil, start(list).KeyErrorf("the file must be a list of tables, each with a name and columns")
	}
	var faults []error
	var specific []*model.Model // for the chosen gateway, and so in place of those for any
	for entry := range list.Children() {
		gateway := field(entry, "gateway").Text()
		if gateway != "" && !strings.EqualFold(gateway, p.cfg.Gateway.Name) {
			continue
		}
		if !entry.IsMapping() {
			faults = append(faults, entry.Errorf("each table must be a mapping with a name and columns"))
			continue
		}
		found, err := p.sqlModels(diag.File{Path: file.Path, Text: p.externalSQL(entry)})
		if err != nil {
			faults = append(faults, moved(err, func(message string) *diag.Error { return start(entry).KeyErrorf("%s", message) }))
		}
		if gateway != "" {
			specific = append(specific, found...)
		} else {
			models = append(models, found...)
		}
	}
	overridden := map[relation.Name]bool{}
	for _, m := range specific {
		overridden[m.Name] = true
	}
	return append(only(models, func(m *model.Model) bool { return !overridden[m.Name] }), specific...), join(faults...)
}

// start gives the first entry of a mapping, whose key is the place to point at, and any other value itself.
func start(v config.Value) config.Value {
	for first := range v.Children() {
		return first
	}
	return v
}

func field(mapping config.Value, key string) config.Value {
	for value := range mapping.Children() {
		if value.Key() == key {
			return value
		}
	}
	return config.Value{}
}

// externalSQL writes an entry as a MODEL block.
func (p *project) externalSQL(entry config.Value) string {
	own := *p
	if name := field(entry, "dialect").Text(); name != "" {
		if d, err := dialects.Lookup(name); err == nil { // an unknown one is refused with the block
			own.dialect = d
		}
	}
	properties := []string{"kind EXTERNAL"}
	for value := range entry.Children() {
		switch key := value.Key(); {
		case value.IsNull(), key == "gateway":
		case key == "name":
			properties = append(properties, "name "+value.Text())
		case key == "columns" && value.IsMapping():
			properties = append(properties, "columns "+own.columnsSQL(value))
		default:
			properties = append(properties, key+" "+own.propertySQL(key, value.Plain()))
		}
	}
	return "MODEL (\n  " + strings.Join(properties, ",\n  ") + "\n);\n"
}

func (p *project) columnsSQL(columns config.Value) string {
	var lines []string
	for column := range columns.Children() {
		name := column.Key()
		if !strings.HasPrefix(name, `"`) && !strings.HasPrefix(name, "`") {
			name = print.SQL(ast.NewIdent(name), p.dialect)
		}
		lines = append(lines, "\n    "+name+" "+column.Text())
	}
	return "(" + strings.Join(lines, ",") + "\n  )"
}
