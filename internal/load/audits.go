package load

import (
	"maps"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/audit"
	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/ast"
)

// customAudit is an audit of the project's own.
type customAudit struct {
	audit.Audit
	excerpt    model.Excerpt
	src        *source
	standalone bool
}

// addAudits takes in the audits of a file.
func (p *project) addAudits(file diag.File) error {
	src, err := p.parseSource(file)
	if err != nil || src.header == nil {
		return err
	}
	if src.header.Text != "AUDIT" {
		return errorAt(file, src.header, "a file in audits must start with an AUDIT block").WithHint("move this model to the folder models")
	}
	return p.readAuditBlocks(p.audits, src, append([]block{src.block}, src.more...))
}

// readAuditBlocks parses each block again as a text of its own, which may have its own dialect and is stored alone.
func (p *project) readAuditBlocks(audits map[string]*customAudit, whole *source, blocks []block) error {
	var faults []error
	for _, b := range blocks {
		e := excerpt(whole.file, int(b.header.Span.Start), b.end)
		src, err := p.parseSource(fileOf(e))
		if err != nil {
			faults = append(faults, err)
			continue
		}
		c := p.newCompiler(src, nil)
		a := c.readAudit()
		if a.excerpt = e; !a.standalone {
			c.header.raw("dialect")
			c.header.raw("description")
			c.header.raw("formatting")
			c.header.finish("AUDIT")
		}
		if other := audits[a.Name]; other != nil {
			c.header.raw("name").fail("the audit %s is also defined in %s", a.Name, other.File.Path)
		}
		audits[a.Name], faults = a, append(faults, c.faults...)
	}
	return join(faults...)
}

func (c *compiler) readAudit() *customAudit {
	h := c.header
	a := &customAudit{src: c.src, standalone: h.get("standalone").flag(false)}
	a.Audit = audit.Audit{
		Name: strings.ToLower(h.get("name").text()), Blocking: h.get("blocking").flag(!a.standalone), Skip: h.get("skip").flag(false),
		Defaults: map[string]*ast.Node{}, Definitions: c.src.definitions, File: c.src.file, Dialect: c.src.dialect,
	}
	if a.Name == "" {
		h.raw("name").fail("the audit has no name")
	}
	h.raw("defaults").pairs(func(key *ast.Node, value property) { a.Defaults[strings.ToLower(key.Text)] = value.node })
	var err error
	a.Query, err = c.src.center(model.Audit)
	c.faults = append(c.faults, err)
	for _, n := range c.src.body {
		if err == nil && n != a.Query && n.Kind != ast.OnVirtualUpdate {
			c.faults = append(c.faults, errorAt(c.src.file, n, "an audit has only a query, and @DEF statements before it"))
		}
	}
	return a
}

// readAudits finds the audits that a model lists, after the project's default ones.
func (c *compiler) readAudits() {
	inline := map[string]*customAudit{}
	if len(c.src.more) > 0 {
		own := *c.project
		own.dialect = c.src.dialect
		if err := own.readAuditBlocks(inline, c.src, c.src.more); err != nil {
			c.faults = append(c.faults, err)
			c.header.raw("audits")
			return
		}
	}
	lists := []property{{c.header, "audits", c.defaults["audits"]}, c.header.raw("audits")}
	if kind := c.model.Kind.Name; kind == model.External || kind == model.Embedded {
		lists[0].node = nil
	}
	lists[1].node = propertyOf(c.src.header, "audits")
	for _, list := range lists {
		for _, item := range list.items() {
			calls := []*ast.Node{item}
			if item.IsMacro() {
				p, _ := list.with(item).expanded()
				calls = p.items()
			}
			for _, call := range calls {
				c.useAudit(list.with(call), inline)
			}
		}
	}
}

func (c *compiler) useAudit(p property, inline map[string]*customAudit) {
	name := strings.ToLower(p.node.Dotted())
	found := audit.Builtin(name)
	switch shared := c.audits[name]; {
	case inline[name] != nil:
		found = &inline[name].Audit
	case shared != nil && shared.standalone:
		p.fail("the audit %s is standalone, so no model can list it", name)
		return
	case shared != nil:
		found = &shared.Audit
		if d := c.model.Definition; !slices.Contains(d.Audits, shared.excerpt) {
			d.Audits = append(d.Audits, shared.excerpt)
		}
	}
	if found == nil || found.Query == nil {
		if !c.incomplete {
			names := slices.Concat(audit.BuiltinNames(), slices.Collect(maps.Keys(c.audits)), slices.Collect(maps.Keys(inline)))
			p.report(p.errorf("there is no audit %s", name).Suggest(name, names))
		}
		return
	}
	use, err := audit.NewUse(found, p.node, c.src.file)
	if p.report(err); err == nil && !use.Skip {
		c.code.audits = append(c.code.audits, use)
	}
}

// standaloneAudits gives a model for each audit that belongs to none.
func (p *project) standaloneAudits() (models []*model.Model, err error) {
	for _, name := range slices.Sorted(maps.Keys(p.audits)) {
		if a := p.audits[name]; a.standalone && !a.Skip && a.Query != nil {
			m, fault := p.compile(a.src, nil)
			models, err = append(models, m), join(err, fault)
		}
	}
	return models, err
}

func (c *compiler) readStandalone() {
	m, a := c.model, c.readAudit()
	m.Name, m.Kind.Name = relation.Name{Table: a.Name}, model.Audit
	m.Definition.Form = model.AuditForm
	if a.Blocking {
		c.header.raw("blocking").fail("a standalone audit cannot block: list it in a model's audits instead")
	}
	c.readSchedule()
	c.readDescriptions()
	c.header.finish("AUDIT")
	c.code.audits = []audit.Use{{Audit: &a.Audit, Call: &ast.Node{Span: m.NameSpan}}}
}
