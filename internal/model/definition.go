package model

import "encoding/json"

// Definition is all that is needed to compile a model again without the project's files or configuration. It holds
// only the variables, macros and audits that the model uses, and never a seed's content. It is stored as JSON.
type Definition struct {
	Path    string `json:"path"` // relative to the project, with forward slashes
	Text    string `json:"text"`
	Form    Form   `json:"form,omitempty"`
	Project string `json:"project,omitempty"`
	Gateway string `json:"gateway,omitempty"` // "" for the default one
	// Defaults are the project's model_defaults, each as the SQL of a property's value.
	Defaults   map[string]string `json:"defaults,omitempty"`
	TimeFormat string            `json:"time_format,omitempty"` // the project's time_column_format, where it applies
	// Before, After and OnVirtualUpdate are the statements that the configuration adds.
	Before          []string                   `json:"before,omitempty"`
	After           []string                   `json:"after,omitempty"`
	OnVirtualUpdate []string                   `json:"on_virtual_update,omitempty"`
	Variables       map[string]json.RawMessage `json:"variables,omitempty"`
	Blueprint       map[string]string          `json:"blueprint,omitempty"` // values as SQL
	Macros          []Excerpt                  `json:"macros,omitempty"`
	Audits          []Excerpt                  `json:"audits,omitempty"`
	Python          *Python                    `json:"python,omitempty"`
	SeedHash        string                     `json:"seed_hash,omitempty"`
	SeedColumns     []string                   `json:"seed_columns,omitempty"`
	Dbt             json.RawMessage            `json:"dbt,omitempty"` // the part of a dbt project that the model reaches
}

// Form says what a definition's text is.
type Form string

// The forms.
const (
	ModelForm Form = ""      // a MODEL block and its statements
	DbtForm   Form = "dbt"   // a template of a dbt project
	AuditForm Form = "audit" // a standalone audit
	HooksForm Form = "hooks" // only for people: the statements are in Before and After
)

// Excerpt is a part of one of the project's files.
type Excerpt struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"` // how many lines of the file come before it
	Text string `json:"text"`
}
