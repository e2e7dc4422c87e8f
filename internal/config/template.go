package config

import (
	"cmp"
	"errors"
	"os/user"
	"strings"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/jinja"
	"github.com/weftsql/weft/internal/jinja/value"
)

// renderTemplate expands the Jinja in a file of settings, if it has any.
func renderTemplate(file diag.File, functions value.Attrs) (string, error) {
	if !strings.Contains(file.Text, "{{") && !strings.Contains(file.Text, "{%") {
		return file.Text, nil
	}
	template, err := jinja.Parse(file)
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		// The marks may be part of a password, which the parser's message would quote.
		return "", place{file: &file, start: fault.Start}.hidden().errorf("invalid Jinja").
			WithHint("write {{ env_var('NAME') }}, and put text that only looks like Jinja between {%% raw %%} and {%% endraw %%}")
	} else if err != nil {
		return "", err
	}
	renderer := jinja.Renderer{Globals: functions.Attr}
	text, err := renderer.Render(template)
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		return "", place{file: &file, start: fault.Start}.hidden().errorf("%s", fault.Message)
	}
	return text, err
}

func (env environment) functions() value.Attrs {
	return value.Attrs{"env_var": value.Func(env.envVar), "user": value.Func(env.user)}
}

// envVar gives None for a variable that is not set, as SQLMesh does: other gateways' secrets are usually absent.
func (env environment) envVar(args value.Args) (value.Value, error) {
	var name string
	var fallback value.Value
	if err := args.Unpack("key default?", &name, &fallback); err != nil {
		return nil, err
	}
	if text, set := env[name]; set {
		return text, nil
	}
	return fallback, nil
}

func (env environment) user(value.Args) (value.Value, error) {
	if name := cmp.Or(env["LOGNAME"], env["USER"], env["USERNAME"]); name != "" {
		return name, nil
	}
	current, err := user.Current()
	if err != nil {
		return nil, err
	}
	return current.Username, nil
}
