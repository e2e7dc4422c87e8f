// Package jinja is a Jinja2 engine with Python's values, the do and loopcontrols extensions, and dbt's return()
// and block tags.
//
// Parse a template once, and render it with any number of Renderers:
//
//	template, err := jinja.Parse(file)
//	renderer := jinja.Renderer{Globals: value.Attrs{"name": "orders"}.Attr}
//	text, err := renderer.Render(template)
//
// To offer the macros of one file to another, have Globals return the *Macro values that Template.Macros lists.
// Every error is a *diag.Error, or an *Error that wraps one.
package jinja

import (
	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/jinja/syntax"
	"github.com/weftsql/weft/internal/jinja/value"
)

// Template is a parsed template. It is immutable, so many goroutines may render it at once.
type Template struct {
	file diag.File
	span syntax.Span
	body []syntax.Stmt
}

// Parse parses a file. Blocks with one of the custom tags, such as dbt's "test", "snapshot", "materialization"
// and "docs", are macros whose Tag tells them apart.
func Parse(file diag.File, customTags ...string) (*Template, error) {
	return ParseRange(file, 0, len(file.Text), customTags...)
}

// ParseRange parses the bytes of a file from start up to end, so that errors point into the whole file.
func ParseRange(file diag.File, start, end int, customTags ...string) (*Template, error) {
	span := syntax.Span{Start: start, End: end}
	body, err := syntax.Parse(file, span, customTags)
	if err != nil {
		return nil, err
	}
	return &Template{file, span, body}, nil
}

// Source is the text that the template was parsed from.
func (t *Template) Source() string { return t.file.Text[t.span.Start:t.span.End] }

// Macros lists the macros and custom blocks that are defined outside any other block.
func (t *Template) Macros() []*Macro {
	var macros []*Macro
	for _, stmt := range t.body {
		if set, ok := stmt.(*syntax.Set); ok && set.Value.Kind == syntax.Definition {
			macros = append(macros, &Macro{t, set.Value.Macro})
		}
	}
	return macros
}

// Macro is a top-level macro. It is immutable, and is a value that Globals, objects and functions may return.
// As in dbt, it stands alone: it finds other macros, even those of its own file, through Globals.
type Macro struct {
	template *Template
	def      *syntax.Macro
}

// Name is the name that the macro is defined with.
func (m *Macro) Name() string { return m.def.Name }

// Tag is "macro", or the custom tag of the block.
func (m *Macro) Tag() string { return m.def.Tag }

// File is the file that holds the definition.
func (m *Macro) File() diag.File { return m.template.file }

// Span is the place of Source in File.
func (m *Macro) Span() (start, end int) { return m.def.Start, m.def.End }

// Source is the definition with its opening and closing tags. Parsing it gives the same macro.
func (m *Macro) Source() string { return m.template.file.Text[m.def.Start:m.def.End] }

// Body is what stands between the tags, as a template.
func (m *Macro) Body() *Template { return &Template{m.template.file, m.def.BodySpan, m.def.Body} }

// Params lists the parameters with their defaults. A default that is absent or not constant is value.Undefined.
func (m *Macro) Params() []value.Keyword {
	params := make([]value.Keyword, len(m.def.Params))
	for i, param := range m.def.Params {
		params[i] = value.Keyword{Name: param.Name, Value: constant(param.Default)}
	}
	return params
}
