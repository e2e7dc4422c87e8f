package syntax

// resolver sets Expr.Local by Jinja's rule: the outermost scope that mentions a name decides. If the first thing
// that it does with the name is to assign it, outside any {% if %}, then the name never means a global,
// not even in a nested scope that runs before the assignment.
type resolver struct {
	local    map[string]bool
	declared []string // the names that the current scope added to local
	nested   []func() // its inner scopes, which wait until it is complete
	inBranch bool
	topLevel bool
}

func resolve(visit func(*resolver)) {
	root := &resolver{local: map[string]bool{}, topLevel: true}
	root.complete(visit)
}

func (r *resolver) complete(visit func(*resolver)) {
	visit(r)
	for _, inner := range r.nested {
		inner()
	}
	for _, name := range r.declared {
		delete(r.local, name)
	}
}

// nest queues an inner scope, made of expressions and then a body.
func (r *resolver) nest(body []Stmt, head ...*Expr) {
	r.nested = append(r.nested, func() {
		(&resolver{local: r.local}).complete(func(inner *resolver) {
			inner.read(head...)
			inner.block(body)
		})
	})
}

func (r *resolver) mention(name string, assigns bool) bool {
	local, known := r.local[name]
	if !known {
		local = assigns && !r.inBranch
		r.local[name], r.declared = local, append(r.declared, name)
	}
	return local
}

func (r *resolver) block(body []Stmt) {
	for _, stmt := range body {
		switch s := stmt.(type) {
		case *Print:
			r.read(s.Value)
		case *Do:
			r.read(s.Value)
		case *Set:
			r.read(s.Value)
			r.assign(s.Target)
		case *If:
			r.branches(s)
		case *For:
			r.read(s.Items)
			r.nest(nil, s.Condition)
			r.nest(s.Body, s.Target)
			r.nest(s.Else)
		case *With:
			for _, binding := range s.Bindings {
				r.read(binding.Value)
			}
			r.nest(s.Body)
		}
	}
}

func (r *resolver) branches(s *If) {
	outer := r.inBranch
	r.inBranch = true
	for _, branch := range s.Branches {
		r.read(branch.Condition)
		r.block(branch.Body)
	}
	r.block(s.Else)
	r.inBranch = outer
}

func (r *resolver) assign(target *Expr) {
	switch target.Kind {
	case Variable:
		r.mention(target.Name, true)
	case Tuple:
		for _, item := range target.Args {
			r.assign(item)
		}
	default:
		r.read(target)
	}
}

func (r *resolver) read(exprs ...*Expr) {
	for _, e := range exprs {
		switch {
		case e == nil:
		case e.Kind == Variable:
			e.Local = r.mention(e.Name, false)
		case e.Kind == Captured:
			r.nest(e.Body)
		case e.Kind == Definition:
			r.macro(e.Macro)
		default:
			r.read(e.Args...)
		}
	}
}

func (r *resolver) macro(m *Macro) {
	var defaults []*Expr
	for _, param := range m.Params {
		defaults = append(defaults, param.Default)
	}
	if r.topLevel && m.Tag != "call" {
		// It may be called apart from its file, and then finds its neighbours among the globals.
		resolve(func(alone *resolver) { alone.nest(m.Body, defaults...) })
	} else {
		r.nest(m.Body, defaults...)
	}
}
