package jinja

import (
	"fmt"
	"slices"

	"github.com/weftsql/weft/internal/jinja/syntax"
	"github.com/weftsql/weft/internal/jinja/value"
)

// closure is a macro that belongs to a Renderer, with the variables around its definition.
type closure struct {
	Macro
	renderer *Renderer
	outer    *scope
}

// adopt makes a *Macro from the host callable in this rendering. Other values pass through.
func (f *frame) adopt(v value.Value) value.Value {
	if m, ok := v.(*Macro); ok {
		return &closure{Macro: *m, renderer: f.Renderer}
	}
	return v
}

func (c *closure) Call(args value.Args) (value.Value, error) {
	local, err := c.bind(args)
	if err != nil {
		return nil, err
	}
	return c.renderer.enter(c.template, c.def.Tag != "call", func(f *frame) value.Value {
		f.scope = local
		for i, param := range c.def.Params {
			if param.Default != nil && i >= len(args.Positional) {
				if _, given := args.Keyword(param.Name); !given {
					local.set(param.Name, f.eval(param.Default))
				}
			}
		}
		return f.capture(c.def.Body)
	})
}

// bind makes the scope of a call. Parameters that were not given are undefined.
func (c *closure) bind(args value.Args) (*scope, error) {
	params := c.def.Params
	local := &scope{parent: c.outer, variables: make([]value.Keyword, 0, len(params)+4)}
	extra := &value.Dict{}
	if c.def.Caller {
		local.set("caller", value.Undefined{Name: "caller"})
	}
	if c.def.Kwargs {
		local.set("kwargs", extra)
	}
	if c.def.Varargs {
		local.set("varargs", value.Tuple(args.Positional[min(len(params), len(args.Positional)):]))
	} else if len(args.Positional) > len(params) {
		return nil, fmt.Errorf("takes at most %d argument(s), got %d", len(params), len(args.Positional))
	}
	for i, param := range params {
		if i < len(args.Positional) {
			local.set(param.Name, args.Positional[i])
		} else {
			local.set(param.Name, value.Undefined{Name: param.Name})
		}
	}
	for _, keyword := range args.Keywords {
		switch i := slices.IndexFunc(params, func(p syntax.Param) bool { return p.Name == keyword.Name }); {
		case i >= len(args.Positional), keyword.Name == "caller" && c.def.Caller:
			local.set(keyword.Name, keyword.Value)
		case c.def.Kwargs:
			extra.Set(keyword.Name, keyword.Value)
		case i >= 0:
			return nil, fmt.Errorf("got two values for argument '%s'", keyword.Name)
		default:
			return nil, fmt.Errorf("takes no argument named '%s'", keyword.Name)
		}
	}
	return local, nil
}

func (c *closure) Attr(name string) (value.Value, bool) {
	switch name {
	case "name":
		return c.def.Name, true
	case "arguments":
		names := make(value.Tuple, len(c.def.Params))
		for i, param := range c.def.Params {
			names[i] = param.Name
		}
		return names, true
	case "catch_varargs":
		return c.def.Varargs, true
	case "catch_kwargs":
		return c.def.Kwargs, true
	case "caller":
		return c.def.Caller, true
	}
	return nil, false
}

func (c *closure) Compare(other value.Value) (int, bool) {
	o, ok := other.(*closure)
	return 0, ok && *c == *o
}

func (c *closure) TypeName() string { return "macro" }

func (c *closure) String() string { return "<Macro '" + c.def.Name + "'>" }

// returnFunction is dbt's return(). It ends the innermost macro, or else the template.
type returnFunction struct{}

func (returnFunction) Call(args value.Args) (value.Value, error) {
	var result value.Value
	if err := args.Unpack("data", &result); err != nil {
		return nil, err
	}
	panic(returned{result})
}
