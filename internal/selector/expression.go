package selector

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"
)

const maxNesting = 100

// evaluator reads an expression and computes its selection as it goes:
//
//	union        = intersection { "|" intersection }
//	intersection = operand { "&" operand }
//	operand      = "^" operand | ["+"] ( "(" union ")" | term ) ["+"]
type evaluator struct {
	*project
	rest     string
	depth    int
	askedGit bool
	near     string // for a term that matched nothing
	err      error  // the first; evaluation runs on with empty selections
}

func evaluate(p *project, expression string) (selection, error) {
	e := evaluator{project: p, rest: expression}
	matched := e.union()
	switch {
	case e.err != nil:
		return nil, e.err
	case e.rest != "":
		return nil, fmt.Errorf("expected & or | before %q", e.rest)
	case len(matched) == 0 && !e.askedGit:
		return nil, fmt.Errorf("it matches no model%s", suggestion(e.near))
	}
	return matched, nil
}

func (e *evaluator) fail(err error) selection {
	e.err, e.rest = cmp.Or(e.err, err), ""
	return selection{}
}

func (e *evaluator) accept(symbol string) (found bool) {
	e.rest, found = strings.CutPrefix(strings.TrimSpace(e.rest), symbol)
	return found
}

func (e *evaluator) union() selection {
	matched := e.intersection()
	for e.accept("|") {
		maps.Copy(matched, e.intersection())
	}
	return matched
}

func (e *evaluator) intersection() selection {
	matched := e.operand()
	for e.accept("&") {
		other := e.operand()
		matched = e.where(func(node Node) bool { return matched[node.Name] && other[node.Name] })
	}
	return matched
}

func (e *evaluator) operand() selection {
	if e.depth++; e.depth > maxNesting {
		return e.fail(fmt.Errorf("it is nested more than %d deep", maxNesting))
	}
	defer func() { e.depth-- }()
	if e.accept("^") {
		excluded := e.operand()
		return e.where(func(node Node) bool { return !excluded[node.Name] })
	}
	upstream := e.accept("+")
	core := e.primary()
	matched := maps.Clone(core)
	if upstream {
		maps.Copy(matched, e.reach(core, e.parents))
	}
	if e.accept("+") {
		maps.Copy(matched, e.reach(core, e.children))
	}
	return matched
}

func (e *evaluator) primary() selection {
	if e.accept("(") {
		matched := e.union()
		if !e.accept(")") {
			return e.fail(errors.New("a parenthesis is not closed"))
		}
		return matched
	}
	matched, err := e.term(e.word())
	if err != nil {
		return e.fail(err)
	}
	return matched
}

// word takes the text up to the next operator or space outside quotes.
func (e *evaluator) word() (word string) {
	quoted := false
	end := strings.IndexFunc(e.rest, func(r rune) bool {
		quoted = quoted != (r == '"' || r == '`')
		return !quoted && strings.ContainsRune("()&|^+ \t\r\n", r)
	})
	if end < 0 {
		end = len(e.rest)
	}
	word, e.rest = e.rest[:end], e.rest[end:]
	return word
}

func (e *evaluator) term(word string) (selection, error) {
	method, argument, hasMethod := strings.Cut(word, ":")
	switch {
	case word == "":
		return nil, errors.New("a model name, a pattern, tag:NAME or git:BRANCH is missing")
	case !hasMethod || strings.ContainsAny(method, "\"`"):
		return e.byName(word)
	}
	switch argument = strings.Trim(argument, "\"`"); strings.ToLower(method) {
	case "tag":
		matched, near := e.byTag(argument)
		e.near = cmp.Or(e.near, near)
		return matched, nil
	case "git":
		e.askedGit = true
		return e.byGit(cmp.Or(argument, "main"))
	case "resource_type":
		return e.byResourceType(argument)
	}
	return nil, fmt.Errorf("unknown method %s; use tag, git or resource_type", method)
}
