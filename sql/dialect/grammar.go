package dialect

// Grammar is what the tokenizer, parser and printer need to know. The parser takes the syntax of any dialect where
// that is not ambiguous, and leaves it to the engine to refuse; so a grammar lists only what is.
type Grammar struct {
	Features     Feature
	IdentQuotes  string // the characters that open a quoted identifier; the first is printed
	StringQuotes string // the characters that open a string, besides '
	Escapes      Escapes
	Limit        LimitStyle
	Operators    map[Precedence]string // infix operators, separated by commas; at None, shared ones that are absent
	RightSides   map[string]Precedence // infix operators that bind otherwise to their right than to their left
	Prefixes     map[Precedence]string // prefix operators, likewise
	Modifiers    []string              // the words that may follow SELECT
	JoinWords    []string              // the words that may start a join, besides those of all dialects
	Reserved     string                // words that need quotes to be names, besides those of all dialects
	Rules        Rules
}

// Escapes says what a backslash means in a string. The zero value is that it means itself.
type Escapes struct {
	// Letters are those with a meaning after a backslash, as in C. Also, o stands for octal digits, x for a code
	// point in two hex digits, and X for a byte in the same form.
	Letters string
	// Kept are the other characters before which the backslash stays; * is all but quotes and the backslash.
	Kept string
}

// LimitStyle is how a dialect spells a limit and an offset.
type LimitStyle uint8

// The styles.
const (
	LimitOffset LimitStyle = iota // LIMIT n OFFSET m
	OffsetLimit                   // OFFSET m LIMIT n
	Top                           // TOP n, or OFFSET m ROWS FETCH NEXT n ROWS ONLY
)

// Feature is a set of capabilities.
type Feature uint64

// Lexical features.
const (
	HashComments    Feature = 1 << iota // # comment
	SlashComments                       // // comment
	SpacedComments                      // -- starts a comment only before a space
	NestedComments                      // /* /* */ */
	Hints                               // SELECT /*+ hint */
	DollarStrings                       // $$text$$ and $tag$text$tag$
	EscapeStrings                       // E'\n'
	RawStrings                          // r'\d'
	TripleQuotes                        // '''text'''
	NoDoubledQuotes                     // 'it''s' is two strings
	IdentEscapes                        // a backslash escapes in a quoted identifier
	DigitIdents                         // 1st is a name
	NumberSuffixes                      // 10L, 1.5BD
	HashIdents                          // #temp is a name
	BangNames                           // model!method is a name
	CustomOperators                     // any run of operator characters is one operator
	AtParams                            // @name is a variable of the engine

	// Features of expressions.

	Lambdas         // x -> x + 1
	LambdaKeyword   // LAMBDA x: x + 1
	MethodCalls     // x.f() is f(x)
	ColonCasts      // x::type
	BraceParams     // {name: Type}
	SingleTuples    // (a,) is a tuple
	ParametricCalls // quantile(0.5)(x)
	BareArrays      // [1, 2] rather than ARRAY[1, 2]
	IntervalExprs   // INTERVAL a + 1 DAY
	SignedIntervals // INTERVAL 1 DAY -2 HOURS
	CasedFunctions  // the case of a function's name may count
	NullsInside     // f(x IGNORE NULLS) rather than f(x) IGNORE NULLS
	NullsAfterOrder // f(x ORDER BY y IGNORE NULLS)
	EqualsNamedArgs // FROM f(name = value)

	// Features of types.

	AngleTypes  // ARRAY<INT>
	SuffixTypes // INT[]
	ColonFields // STRUCT<a: INT>
	CasedTypes  // the case of a type's name counts

	// Features of queries.

	FromFirst       // FROM t
	PivotStatements // PIVOT t ON a
	CommandQueries  // FROM (DESCRIBE t)
	WithValues      // WITH 1 AS one
	PrefixAliases   // SELECT name: value
	EqualsAliases   // SELECT name = value
	StringAliases   // SELECT value 'name'
	SeparateStrings // 'a' 'b' is a string and its alias, not one string
	ExceptColumns   // * EXCEPT (a) rather than * EXCLUDE (a)
	TopClause       // SELECT TOP 5
	InheritedTables // FROM ONLY t
	EmptySelect     // SELECT FROM t
	LimitWithTies   // LIMIT 5 WITH TIES rather than FETCH
	LimitPercent    // LIMIT 5% rather than FETCH
	LocalOrder      // ORDER BY and LIMIT belong to the last SELECT of a UNION
	ValuesRows      // VALUES ROW(1, 2)
	BareValues      // FROM VALUES (1), (2) AS t
	LooseKeywords   // a keyword at the end of an item is its alias
	InlineFunctions // WITH FUNCTION f() ...
	CasedTables     // the case of a qualified table name counts, whatever that of other names does
	Stages          // FROM @stage/path
	PathNames       // FROM my-project.dataset.table, and `dataset.table`
)

// Has reports whether the dialect has any of the features.
func (g *Grammar) Has(features Feature) bool { return g.Features&features != 0 }

// Precedence is how tightly an operator binds. Operators of one precedence group from the left.
type Precedence uint8

// The precedences, from the loosest.
const (
	None Precedence = iota
	Assign
	Conditional
	Or
	Xor
	And
	Not
	Is
	Compare
	Like // also IN and BETWEEN
	Escape
	Other // || and any operator that has no place of its own
	BitOr
	BitXor
	BitAnd
	Shift
	Add
	Multiply
	Power
	Zone
	Collate
	Sign
	Access // ::, [] and .
)

// IsPredicate reports whether the precedence is that of a comparison, whose order engines do not agree on.
func (p Precedence) IsPredicate() bool { return Is <= p && p <= Like }
