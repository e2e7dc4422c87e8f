package jinja_test

import (
	"testing"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/jinja"
)

func TestRender(t *testing.T) {
	template, err := jinja.Parse(diag.File{Path: "a.sql", Text: "{% macro f(a, b=2) %}{{ return([a, b]) }}{% endmacro -%}\n{% for x in f(1) %}{{ x * 2 }}{{ ',' if not loop.last }}{% endfor %}"})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := new(jinja.Renderer).Render(template); got != "2,4" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
