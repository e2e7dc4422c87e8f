package translate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/translate/internal/rules"
	"github.com/weftsql/weft/sql/translate/internal/timefmt"
)

// Hook computes the helpers that rules cannot express.
func (p *pass) Hook(name string, args []*ast.Node) *ast.Node {
	switch name {
	case "printed":
		return p.format(p.formats, args[0], timefmt.Printing)
	case "scanned":
		return p.format(p.formats, args[0], timefmt.Reading)
	case "java": // for the functions that take Java's codes in an engine that has others too
		return p.format(timefmt.Java, args[0], timefmt.Printing)
	case "replace":
		return ast.NewString(regexp.MustCompile(args[1].Text).ReplaceAllString(p.constant(args[0]), args[2].Text))
	case "steps":
		return p.pathSteps(p.constant(args[0]))
	case "unquoted":
		return p.unquoted(p.Translate(args[0]))
	case "summed":
		return p.summed(args)
	case "fields":
		return record(args)
	case "paired":
		return p.paired(args)
	case "aliased":
		return ast.New(ast.List, "", p.paired(args).Kids...).MapKids(func(pair *ast.Node) *ast.Node {
			return ast.NewAlias(pair.Last(), ast.NewIdent(pair.Kids[0].Text))
		})
	}
	return nil
}

func (p *pass) constant(n *ast.Node) string {
	if n = n.Unparen(); n.Kind != ast.String {
		p.Refuse("a format, path, flag or field name must be a constant string")
	}
	return n.Text
}

func (p *pass) format(codes timefmt.Codes, format *ast.Node, use timefmt.Use) *ast.Node {
	convert := either(p.direction == rules.Read, codes.ToStrftime, codes.FromStrftime)
	converted, err := convert(p.constant(format), use)
	if err != nil {
		p.Refuse(err.Error())
	}
	return ast.NewString(converted)
}

// unquoted gives the bare text of a JSON value in the neutral form.
func (p *pass) unquoted(value *ast.Node) *ast.Node {
	text := ast.NewCall("json_extract_string", value, ast.NewString("$")).At(p.current)
	if value = value.Unparen(); value.Kind == ast.Call && rules.Key(value) == "JSON_EXTRACT" {
		text.Kids = value.Kids
	}
	p.Settle(text)
	return text
}

// summed lists, for each sum of a deferred type that the values are computed from, a value of the type that it adds up.
func (p *pass) summed(values []*ast.Node) *ast.Node {
	samples := ast.New(ast.List, "")
	for _, value := range values {
		ast.Walk(value, func(n *ast.Node) bool {
			if n.Kind == ast.Call && rules.Key(n) == "SUM" && p.Family(n)&rules.Deferred != 0 {
				sample := p.Translate(n).WithText("min")
				p.Settle(sample)
				samples.Kids = append(samples.Kids, sample)
				return false
			}
			arithmetic := n.Kind == ast.Binary && slices.Contains([]string{"+", "-", "*", "%"}, n.Text)
			return arithmetic || slices.Contains([]ast.Kind{ast.Paren, ast.Unary, ast.Call, ast.Case, ast.When, ast.Else}, n.Kind)
		})
	}
	return samples
}

var pathStep = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\.([^.\["*]+)|\."([^"]*)"|\[(\d+)\])`)
})

// pathSteps lists the keys and positions of a JSON path such as $.a[0].
func (p *pass) pathSteps(path string) *ast.Node {
	steps := ast.New(ast.List, "")
	for rest := strings.TrimPrefix(path, "$"); rest != ""; {
		found := pathStep().FindStringSubmatch(rest)
		if found == nil {
			p.Refuse("the path has more than keys and positions")
		}
		steps.Kids = append(steps.Kids, ast.NewString(found[1]+found[2]+found[3]))
		rest = rest[len(found[0]):]
	}
	return steps
}

// record makes a struct of the arguments of STRUCT(a AS x, t.b, 1), whose fields are x, b and col3.
func record(args []*ast.Node) *ast.Node {
	pairs := make([]*ast.Node, len(args))
	for i, arg := range args {
		name := "col" + strconv.Itoa(i+1)
		if arg.Kind == ast.NamedArg {
			arg = ast.NewAlias(arg.Last(), arg.Kids[0])
		}
		if ident := outputName(arg); ident != nil {
			name = ident.Text
		}
		pairs[i] = ast.New(ast.Pair, "", ast.NewString(name), arg.Unalias())
	}
	return ast.New(ast.Struct, "", pairs...)
}

// paired makes a struct of names and values in turn.
func (p *pass) paired(args []*ast.Node) *ast.Node {
	pairs := ast.New(ast.Struct, "")
	for pair := range slices.Chunk(args, 2) {
		if len(pair) < 2 {
			p.Refuse("a name has no value")
		}
		pairs.Kids = append(pairs.Kids, ast.New(ast.Pair, "", ast.NewString(p.constant(pair[0])), pair[1]))
	}
	return pairs
}

// entries lists the names and values of a struct in turn.
func entries(n *ast.Node) (list []*ast.Node) {
	for _, pair := range n.Kids {
		if pair.Kind == ast.Pair {
			list = append(list, ast.NewString(pair.Kids[0].Text), pair.Last())
		}
	}
	return list
}

var unitNames = sync.OnceValue(func() map[string]string {
	table := map[string]string{}
	for line := range strings.SplitSeq(`year years y yy yyy yyyy yr yrs, quarter quarters q qq qtr qtrs, month months mm mon mons,
		week weeks w wk ww wy woy weekofyear, day days d dd dayofmonth, hour hours h hh hr hrs, minute minutes m mi min mins,
		second seconds s ss sec secs, millisecond milliseconds ms msec msecs millisec, microsecond microseconds us mcs usec usecs microsec,
		nanosecond nanoseconds ns nsec nanosec nsecond, decade decades, century centuries, millennium millennia,
		dow dayofweek weekday dw day_of_week, isodow dayofweekiso dayofweek_iso weekday_iso dow_iso dw_iso, doy dayofyear yearday dy day_of_year,
		isoweek weekiso week_iso weekofyeariso weekofyear_iso iso_week isowk isoww week(monday), isoyear yearofweek yearofweekiso year_of_week yow,
		week(sunday), week(tuesday), week(wednesday), week(thursday), week(friday), week(saturday), date, time, datetime,
		epoch epoch_second epoch_seconds, epoch_millisecond epoch_milliseconds, epoch_microsecond epoch_microseconds,
		epoch_nanosecond epoch_nanoseconds`, ",") {
		names := strings.Fields(line)
		for _, name := range names {
			table[name] = names[0]
		}
	}
	return table
})

// Unit gives the usual name of the part of a date that a keyword or a string names.
func (p *pass) Unit(n *ast.Node) string {
	if n.Kind != ast.DatePart && n.Kind != ast.String {
		return ""
	}
	name := strings.ToLower(n.Text)
	if unit, ok := p.units[name]; ok && p.direction == rules.Read {
		return unit
	}
	return unitNames()[name]
}
