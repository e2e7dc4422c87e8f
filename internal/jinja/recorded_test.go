package jinja_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/jinja"
	"github.com/weftsql/weft/internal/jinja/modules"
	"github.com/weftsql/weft/internal/jinja/value"
)

// recording is a template with what Jinja2 made of it; see testdata/record.py.
type recording struct {
	Template, Output, Error string
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func recordings() (all []recording) {
	for _, path := range must(filepath.Glob("testdata/recorded/*.jsonl")) {
		for decoder := json.NewDecoder(bytes.NewReader(must(os.ReadFile(path)))); decoder.More(); {
			var r recording
			all = append(all, *must(&r, decoder.Decode(&r)))
		}
	}
	return all
}

func parse(text string, tags ...string) *jinja.Template {
	return must(jinja.Parse(diag.File{Path: "model.sql", Text: text}, tags...))
}

// recordedRenderer returns a function that renders with fresh copies of the globals that record.py uses.
func recordedRenderer() func(text string) (string, error) {
	literal := parse("{{ " + string(must(os.ReadFile("testdata/globals.txt"))) + " }}")
	library := modules.New(func() time.Time { return time.Date(2024, 3, 9, 23, 30, 0, 0, time.UTC) })
	return func(text string) (string, error) {
		template, err := jinja.Parse(diag.File{Path: "model.sql", Text: text})
		if err != nil {
			return "", err
		}
		globals := must(new(jinja.Renderer).Evaluate(literal)).(*value.Dict)
		globals.Set("modules", library)
		globals.Set("set", value.Func(func(args value.Args) (value.Value, error) {
			var items []value.Value
			if err := args.Unpack("iterable?", &items); err != nil {
				return nil, err
			}
			return value.NewSet(items)
		}))
		template.References()
		renderer := jinja.Renderer{Globals: func(name string) (value.Value, bool) { return globals.Get(name) }}
		return renderer.Render(template)
	}
}

func TestAgreesWithJinja2(t *testing.T) {
	render := recordedRenderer()
	all := recordings()
	if len(all) == 0 {
		t.Fatal("found no recordings")
	}
	for _, want := range all {
		got, err := render(want.Template)
		if got != want.Output || (err != nil) != (want.Error != "") {
			t.Errorf("%q\n got %q %.150v\nwant %q %s", want.Template, got, err, want.Output, want.Error)
		}
	}
}

// FuzzRender checks that no template panics or hangs, and that every error has a place.
func FuzzRender(f *testing.F) {
	for _, r := range recordings() {
		f.Add(r.Template)
	}
	render := recordedRenderer()
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := render(text); err != nil {
			if _, located := errors.AsType[*diag.Error](err); !located || err.Error() == "" {
				t.Errorf("the error has no place: %v", err)
			}
		}
	})
}
