package resource

import (
	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/jinja/value"
)

// ParseYAML reads a file as a template's value. note, which may be nil, is told the line of each mapping.
func ParseYAML(file diag.File, note func(mapping Data, line int)) (value.Value, error) {
	document, err := config.ParseYAML(file)
	if err != nil {
		return nil, err
	}
	return fromYAML(document, note), nil
}

func fromYAML(v config.Value, note func(Data, int)) value.Value {
	switch {
	case v.IsMapping():
		mapping, first := NewData(), true
		for child := range v.Children() {
			if _, line := child.Place(); first && note != nil {
				note(mapping, line)
			}
			mapping.dict.Set(child.Key(), fromYAML(child, note))
			first = false
		}
		return mapping.dict
	case v.IsList():
		list := value.NewList()
		for child := range v.Children() {
			list.Values = append(list.Values, fromYAML(child, note))
		}
		return list
	case v.IsBare(): // dbt reads YAML 1.1
		switch v.Text() {
		case "yes", "Yes", "YES", "on", "On", "ON":
			return true
		case "no", "No", "NO", "off", "Off", "OFF":
			return false
		}
	}
	return Scalar(v.Plain())
}
