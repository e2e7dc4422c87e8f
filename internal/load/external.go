package load

import (
	"errors"
	"fmt"
	"strings"

	"github.com/goccy/go-yaml"
	yamlast "github.com/goccy/go-yaml/ast"
	yamlparser "github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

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
	entries, places, err := readEntries(file)
	faults := []error{err}
	var specific []*model.Model // for the chosen gateway, and so in place of those for any
	for i, entry := range entries {
		text, applies := p.externalSQL(entry)
		if !applies {
			continue
		}
		found, err := p.sqlModels(diag.File{Path: file.Path, Text: text})
		if err != nil {
			faults = append(faults, moved(err, func(message string) *diag.Error { return yamlError(file, places[i], message) }))
		}
		if entry.ToMap()["gateway"] != nil {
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

func readEntries(file diag.File) (entries []yaml.MapSlice, places []*token.Token, err error) {
	parsed, err := yamlparser.ParseBytes([]byte(file.Text), 0)
	if err == nil && len(parsed.Docs) > 0 && parsed.Docs[0].Body != nil {
		body := parsed.Docs[0].Body
		list, ok := body.(*yamlast.SequenceNode)
		if !ok {
			return nil, nil, yamlError(file, body.GetToken(), "the file must be a list of tables, each with a name and columns")
		}
		for _, item := range list.Values {
			places = append(places, item.GetToken())
		}
		err = yaml.NodeToValue(list, &entries, yaml.UseOrderedMap())
	}
	if fault, ok := errors.AsType[yaml.Error](err); ok {
		return nil, nil, yamlError(file, fault.GetToken(), fault.GetMessage())
	}
	return entries, places, err
}

// yamlError underlines the line of a token.
func yamlError(file diag.File, at *token.Token, message string) *diag.Error {
	start, number := 0, 1
	for line := range strings.Lines(file.Text) {
		if at == nil || number == at.Position.Line {
			indent := len(line) - len(strings.TrimLeft(line, " -"))
			return file.Errorf(start+indent, start+len(line), "%s", message)
		}
		start, number = start+len(line), number+1
	}
	return file.Errorf(start, start, "%s", message)
}

// externalSQL writes an entry as a MODEL block, and reports whether it is for the chosen gateway.
func (p *project) externalSQL(entry yaml.MapSlice) (text string, applies bool) {
	own := *p
	if name, ok := entry.ToMap()["dialect"].(string); ok {
		if d, err := dialects.Lookup(name); err == nil { // an unknown one is refused with the block
			own.dialect = d
		}
	}
	properties := []string{"kind EXTERNAL"}
	for _, item := range entry {
		key := fmt.Sprint(item.Key)
		switch columns, isMapping := item.Value.(yaml.MapSlice); {
		case item.Value == nil:
		case key == "gateway":
			if !strings.EqualFold(fmt.Sprint(item.Value), p.cfg.Gateway.Name) {
				return "", false
			}
		case key == "name":
			properties = append(properties, "name "+fmt.Sprint(item.Value))
		case key == "columns" && isMapping:
			properties = append(properties, "columns "+own.columnsSQL(columns))
		default:
			properties = append(properties, key+" "+own.propertySQL(key, unordered(item.Value)))
		}
	}
	return "MODEL (\n  " + strings.Join(properties, ",\n  ") + "\n);\n", true
}

func (p *project) columnsSQL(columns yaml.MapSlice) string {
	lines := make([]string, len(columns))
	for i, column := range columns {
		name := fmt.Sprint(column.Key)
		if !strings.HasPrefix(name, `"`) && !strings.HasPrefix(name, "`") {
			name = print.SQL(ast.NewIdent(name), p.dialect)
		}
		lines[i] = fmt.Sprintf("\n    %s %v", name, column.Value)
	}
	return "(" + strings.Join(lines, ",") + "\n  )"
}

// unordered gives YAML values in the form that the configuration has them.
func unordered(value any) any {
	switch value := value.(type) {
	case yaml.MapSlice:
		entries := make(map[string]any, len(value))
		for _, item := range value {
			entries[fmt.Sprint(item.Key)] = unordered(item.Value)
		}
		return entries
	case []any:
		for i, item := range value {
			value[i] = unordered(item)
		}
	}
	return value
}
