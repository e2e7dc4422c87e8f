// Package syntax parses Jinja templates into immutable trees.
package syntax

// Span is a range of bytes in the file.
type Span struct {
	Start, End int
}

// Kind says what an expression is, and so what its Name and Args hold.
type Kind uint8

// The kinds of expression.
const (
	Literal    Kind = iota // Value
	Variable               // Name
	List                   // [Args...]
	Tuple                  // (Args...)
	Dict                   // {Args[0]: Args[1], ...}
	Attribute              // Args[0].Name
	Index                  // Args[0][Args[1]]
	Slice                  // Args[0][Args[1]:Args[2]:Args[3]]
	Call                   // Args[0](Args[1:]...)
	Filter                 // Args[0] | Name(Args[1:]...)
	Test                   // Args[0] is Name(Args[1:]...)
	Keyword                // Name=Args[0], as an argument
	Spread                 // *Args[0] or **Args[0], as an argument; Name holds the stars
	Unary                  // Name Args[0], for - and +
	Not                    // not Args[0]
	Binary                 // Args[0] Name Args[1], for arithmetic
	Concat                 // Args[0] ~ Args[1] ~ ...
	And                    // Args[0] and Args[1]
	Or                     // Args[0] or Args[1]
	Compare                // Args[0], then a chain of Relation
	Relation               // Name Args[0], such as "< 3" or "not in x"
	Choice                 // Args[0] if Args[1] else Args[2]; the last may be absent
	Captured               // the text that Body prints, in {% set %} and {% filter %} blocks
	Definition             // the macro in Macro, as a value
)

// Expr is an expression.
type Expr struct {
	Span
	Kind   Kind
	Local  bool // a Variable that can never be a global
	height int32
	Name   string
	Value  any // nil, bool, int, float64 or string
	Args   []*Expr
	Body   []Stmt
	Macro  *Macro
}

// Macro is the definition of a macro, of the body of a {% call %}, or of a block with a custom tag.
type Macro struct {
	Span             // from the opening tag to the closing one, both included
	Tag, Name string // Tag is "macro", "call" or a custom tag
	Params    []Param
	Body      []Stmt
	BodySpan  Span
	// A macro accepts what it does not declare only if its body mentions the variable that receives it.
	Varargs, Kwargs, Caller bool
}

// Param is a parameter of a macro. Default may be nil.
type Param struct {
	Name    string
	Default *Expr
}

// Stmt is one of *Text, *Print, *Do, *Set, *If, *For, *With and *Jump. The other tags are put in their terms:
// {% macro %} is a Set of a Definition, and {% call %} and {% filter %} are a Print.
type Stmt interface{ stmt() }

// Text is printed as it is.
type Text struct {
	Span
	Text string
}

// Print is {{ Value }}.
type Print struct{ Value *Expr }

// Do is {% do Value %}.
type Do struct{ Value *Expr }

// Set assigns to a Variable, a Tuple of targets, or an Attribute of a namespace.
type Set struct{ Target, Value *Expr }

// If runs the first branch whose condition holds.
type If struct {
	Branches []Branch
	Else     []Stmt
}

// Branch is an {% if %} or an {% elif %}.
type Branch struct {
	Condition *Expr
	Body      []Stmt
}

// For is a loop. Condition may be nil.
type For struct {
	Target, Items, Condition *Expr
	Recursive                bool
	Body, Else               []Stmt
}

// With runs Body in a scope of its own.
type With struct {
	Bindings []Set
	Body     []Stmt
}

// Jump is {% break %} or {% continue %}.
type Jump struct{ Break bool }

func (*Text) stmt()  {}
func (*Print) stmt() {}
func (*Do) stmt()    {}
func (*Set) stmt()   {}
func (*If) stmt()    {}
func (*For) stmt()   {}
func (*With) stmt()  {}
func (*Jump) stmt()  {}
