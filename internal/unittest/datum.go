package unittest

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/engine"
)

// datum is a value of a fixture or a result. A scalar stays the text that it was written as, so that no number passes
// through a float, and the type of its column can decide what it means.
type datum struct {
	kind  kind
	text  string
	items []datum  // of a list, or the values of an object
	keys  []string // of an object
}

type kind uint8

const (
	null kind = iota
	text
	boolean
	number
	moment // a date or a timestamp
	list
	object
)

func kindOf(columnType string) kind {
	switch t := engine.ParseType(columnType); {
	case t.Family == engine.Integer, t.Family == engine.Decimal, t.Family == engine.Float:
		return number
	case t.Family == engine.Date, t.HasTimeOfDay():
		return moment
	case t.Name == "BOOLEAN", t.Name == "BOOL":
		return boolean
	}
	return text
}

func yamlDatum(v config.Value) (d datum) {
	switch {
	case v.IsNull():
		return d
	case v.IsBare():
		return bareDatum(v)
	case v.IsList():
		d.kind = list
	case v.IsMapping():
		d.kind = object
	default:
		return datum{kind: text, text: v.Text()}
	}
	for child := range v.Children() {
		if d.items = append(d.items, yamlDatum(child)); d.kind == object {
			d.keys = append(d.keys, child.Key())
		}
	}
	return d
}

func bareDatum(v config.Value) datum {
	written := v.Text()
	switch plain := v.Plain().(type) {
	case bool:
		return datum{kind: boolean, text: written}
	case json.Number:
		if strings.ContainsAny(written, "xob_") {
			written = plain.String()
		}
		return datum{kind: number, text: written}
	}
	switch lower := strings.ToLower(written); lower {
	case ".nan", ".inf", "+.inf", "-.inf":
		return datum{kind: number, text: strings.Replace(lower, ".", "", 1)}
	}
	if _, layout := parseMoment(written); layout != "" {
		return datum{kind: moment, text: written}
	}
	return datum{kind: text, text: written}
}

func (d datum) isQuotedMoment() bool {
	_, layout := parseMoment(d.text)
	return d.kind == text && layout != ""
}

// parseMoment reads an ISO date or timestamp. The layout is "" if it is neither.
func parseMoment(written string) (time.Time, string) {
	if len(written) < len(time.DateOnly) || written[4] != '-' {
		return time.Time{}, ""
	}
	written = strings.Replace(strings.TrimSuffix(written, " UTC"), "T", " ", 1)
	for _, layout := range [...]string{
		time.DateOnly, time.DateTime, time.DateTime + "Z07", time.DateTime + "Z07:00", time.DateTime + " Z07:00", time.DateTime + "Z0700", "2006-01-02 15:04",
	} {
		if t, err := time.Parse(layout, written); err == nil {
			return t, layout
		}
	}
	return time.Time{}, ""
}

// fromJSON reads text as JSON. Anything else stays as it is.
func (d datum) fromJSON() datum {
	if d.kind != text || !json.Valid([]byte(d.text)) {
		return d
	}
	decoder := json.NewDecoder(strings.NewReader(d.text))
	decoder.UseNumber()
	var data any
	_ = decoder.Decode(&data) // it is valid
	return plainDatum(data)
}

func plainDatum(data any) (d datum) {
	switch data := data.(type) {
	case bool:
		return datum{kind: boolean, text: strconv.FormatBool(data)}
	case json.Number:
		return datum{kind: number, text: data.String()}
	case string:
		return datum{kind: text, text: data}
	case []any:
		d.kind = list
		for _, item := range data {
			d.items = append(d.items, plainDatum(item))
		}
	case map[string]any:
		d.kind, d.keys = object, slices.Sorted(maps.Keys(data))
		for _, key := range d.keys {
			d.items = append(d.items, plainDatum(data[key]))
		}
	}
	return d
}

// field gives the value of an object's key, in any case.
func (d datum) field(name string) datum {
	if i := slices.IndexFunc(d.keys, func(key string) bool { return strings.EqualFold(key, name) }); i >= 0 {
		return d.items[i]
	}
	return datum{}
}

// json writes the value as JSON, which is YAML too.
func (d datum) json() string {
	parts := make([]string, len(d.items))
	for i, item := range d.items {
		if parts[i] = item.json(); d.kind == object {
			parts[i] = quote(d.keys[i]) + ": " + parts[i]
		}
	}
	switch {
	case d.kind == null:
		return "null"
	case d.kind == list:
		return "[" + strings.Join(parts, ", ") + "]"
	case d.kind == object:
		return "{" + strings.Join(parts, ", ") + "}"
	case d.kind == boolean:
		return strings.ToLower(d.text)
	case d.kind == number && json.Valid([]byte(d.text)):
		return d.text
	}
	return quote(d.text)
}

func quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // any string can be written
	return strings.TrimSuffix(out.String(), "\n")
}

// shown is for people. It puts quotes around text that could be taken for something else.
func (d datum) shown() *string {
	switch {
	case d.kind == null:
		return nil
	case d.kind >= list, d.text == "", d.text == "NULL", d.text != strings.TrimSpace(d.text):
		return new(d.json())
	}
	return &d.text
}
