package ast

// Kind says what a node is, and so how its Text and Kids are laid out.
//
// In the layouts below x? is optional and x* repeats. No child is ever nil: an optional child is absent, and is found
// by its kind with [Node.Child]. "ident" is an Ident or, before macros are expanded, a MacroIdent or MacroVar. "query"
// is a node for which [Node.IsQuery] holds. A macro node may stand wherever an expression, a query or a source may.
// Keywords in Text are in upper case with single spaces.
type Kind uint8

// Names.
const (
	Invalid  Kind = iota
	Ident         // Text: the name, unescaped. Flag Quoted
	Name          // ident+: a dotted name that is not a column (table, function schema, collation, type)
	Column        // ident+: a, t.a, s.t.a, or a column and its struct fields; only a scope can tell which
	Star          // Name? Exclude? Replace? Rename? Syntax*: * or t.*; Syntax is a filter or transformer (ILIKE 'x', APPLY)
	Exclude       // Column+: * EXCLUDE or * EXCEPT
	Replace       // Alias+
	Rename        // Alias+, each of a Column
	Alias         // expr ident+: more than one ident is expr AS (a, b)
	Keyword       // Text: words or punctuation printed as they are (DEFAULT, ALL, a pseudo-column such as LEVEL)
	DatePart      // Text: YEAR, DAY TO SECOND, WEEK(MONDAY). Never a column
	Key           // Text: a field name whose case counts, in a Path or as the key of a Pair. Flag Quoted

	// Literals.

	Number       // Text: as written, with any suffix (1e3, 0xFF, 10L)
	String       // Text: the value, unescaped. Flags National, Raw
	Literal      // Text: verbatim, a string that is not plain text (x'FF', b'01', U&'\0061')
	Bool         // Text: TRUE or FALSE
	Null         //
	Param        // Text: verbatim, a placeholder or engine variable (?, $1, :a, @@x, {a: UInt8}, @stage/path)
	TypedLiteral // Type expr: DATE '2024-01-01'
	Interval     // expr DatePart?, then more pairs of both in INTERVAL 1 DAY 2 HOURS

	// Expressions.

	Paren         // expr: parentheses that were written
	Tuple         // expr*: (a, b), also a grouping set
	Unary         // Text: NOT, -, +, ~, PRIOR, ...; expr
	Postfix       // Text: IS NULL, IS NOT TRUE, IS JSON, !, (+), ...; expr
	Binary        // Text: AND, +, <>, ||, ->>, NOT LIKE, IS DISTINCT FROM, AT TIME ZONE, ESCAPE, COLLATE, ...; left right
	Between       // Text: BETWEEN, NOT BETWEEN, BETWEEN SYMMETRIC, ...; expr low high
	In            // Text: IN, NOT IN, GLOBAL IN, ...; expr set. The set is a Tuple (even of one), a Subquery or another expr
	Quantified    // Text: ANY, ALL or SOME; one Subquery, Paren or Tuple: the right side of a comparison
	Exists        // Subquery
	Subquery      // query, then any of the clauses that may follow a query: parentheses around a query
	Case          // expr? When+ Else?
	When          // condition result
	Else          // expr
	Ternary       // condition then else: a ? b : c
	Cast          // Text: CAST, TRY_CAST or SAFE_CAST; expr Type KeywordArg*. Flag Shorthand
	Array         // expr*: [a, b] or ARRAY[a, b]. ARRAY(a, b) and ARRAY(query) are calls
	Struct        // Pair*: {'a': 1}. STRUCT(1 AS a) is a call with Alias arguments
	Map           // Pair*: MAP {'a': 1}
	Pair          // key value: the key is a String or a Key in a Struct, any expr in a Map or a call
	Constructor   // Type, then an Array or a Tuple: ARRAY<INT64>[1], STRUCT<a INT64>(1)
	Comprehension // result Params list condition?: [result FOR x IN list IF condition]
	Index         // expr subscript+: a[1]; the subscript may be a Slice or a Star
	Slice         // from to step?: a bound that was left out is Empty
	Empty         //
	Field         // expr, then an ident, a Number or a Star: f(x).a, (a).b, a[1].*
	Path          // expr step+: v:a.b[0]; a step is a Key, any other node is a subscript
	Lambda        // Params body. Text: LAMBDA when written as lambda x: body
	Params        // ident*; a typed parameter is a ColumnDef

	// Calls.

	Call        // Text: the name as written; argument* then OrderBy? Limit? Syntax* WithinGroup? Filter? Over?. See Node.Args
	Niladic     // Text: CURRENT_DATE and the like, without parentheses
	Method      // receiver Call: schema.f(x) with a Name; x.f() with an expr where the dialect chains calls
	Parametric  // Call Call: quantile(0.5)(x); the second has no name, and holds the arguments and the Over
	NamedArg    // Text: :=, => or =; ident value
	KeywordArg  // Text: the words that stand in place of a comma; expr?: EXTRACT(DatePart, FROM x), TRIM(BOTH 'x', FROM y)
	WithinGroup // OrderBy
	Filter      // condition
	Over        // an ident or a WindowSpec
	WindowSpec  // ident? PartitionBy? OrderBy? Frame?
	PartitionBy // expr+
	Frame       // Text: ROWS, RANGE or GROUPS; Bound Bound? Keyword?: the Keyword is EXCLUDE ...
	Bound       // Text: PRECEDING or FOLLOWING with an expr; CURRENT ROW, UNBOUNDED PRECEDING, UNBOUNDED FOLLOWING with none
	Ordered     // Text: "", ASC or DESC; expr Syntax*. Flags NullsFirst, NullsLast

	// Types.

	Type      // Text: INT, TIMESTAMP WITH TIME ZONE; parameter*: expr, Type or ColumnDef. INT[3] is ARRAY of Type, Number. A user's qualified or quoted type has no Text and one Name
	ColumnDef // ident Type? Syntax*

	// Queries.

	Select    // clause*: Projections always; see Node.WithClause for their order. FROM t alone gets a Star
	SetOp     // Text: UNION, UNION ALL BY NAME, EXCEPT, FULL UNION ALL, ...; With? left right clause*. See Node.Operands
	Values    // With? Tuple+ clause*
	PivotStmt // Text: PIVOT or UNPIVOT; With? From Syntax* clause*: DuckDB's PIVOT t ON a USING f(b)
	Pipe      // query Syntax+: query |> operator |> operator

	// Clauses, in the order in which they are written.

	With        // CTE+. Flag Recursive
	Hint        // Text: the whole /*+ ... */
	Distinct    // expr*: with expressions, DISTINCT ON
	Modifier    // Text: AS STRUCT, AS VALUE, SQL_NO_CACHE, ...: words between SELECT and the projections
	Projections // expr*
	Into        // Text: "", TEMP, ...; Name
	From        // Table, then any of Join, ArrayJoin and MacroClause
	Where       // condition
	GroupBy     // Modifier? expr* Modifier*: DISTINCT before, WITH ROLLUP after. GROUP BY ALL has a Keyword; ROLLUP (a) is a Grouping
	Having      // condition
	Windows     // WindowDef+
	Qualify     // condition
	OrderBy     // Ordered+: ORDER BY ALL orders a Keyword
	Limit       // expr: however it was written (LIMIT, TOP, FETCH). Flags Percent, WithTies
	Offset      // expr
	Clause      // as Syntax: any other clause. Text is its first words: CONNECT BY, PREWHERE, USING SAMPLE, LIMIT BY, SETTINGS, FOR, ...

	// Parts of clauses.

	CTE       // Text: "", MATERIALIZED or NOT MATERIALIZED; TableAlias Subquery Syntax*. ClickHouse's WITH 1 AS x is an Alias in With
	WindowDef // ident WindowSpec
	Grouping  // Text: ROLLUP, CUBE or GROUPING SETS; expr*

	// Sources.

	Table      // source, then TableAlias? and Syntax* as written. Flag Lateral. The source is a Name, Subquery, Call, Method, Values, Joined, Pivot, Match, String (a file), Param or macro. Text of a Syntax: WITH ORDINALITY, WITH OFFSET, TABLESAMPLE, AT, FOR, FINAL, WITH, ...
	TableAlias // ident column*: a column is an ident or a ColumnDef. The ident is Empty in AS (a INT)
	Joined     // as From: joins in parentheses
	Join       // Text: "," or JOIN, LEFT OUTER JOIN, ASOF JOIN, CROSS APPLY, LATERAL VIEW OUTER, ...; Table Syntax? On? Using?
	On         // condition
	Using      // Column+
	ArrayJoin  // Text: ARRAY JOIN or LEFT ARRAY JOIN; expr+
	Pivot      // Text: PIVOT, UNPIVOT, UNPIVOT INCLUDE NULLS, ...; Table List PivotFor+ Syntax*. The List holds the aggregates, or UNPIVOT's value Column or Tuple
	PivotFor   // expr set: FOR expr IN set; the set is a Tuple (its items may be Alias), a Subquery or a Name
	Match      // Table Syntax: MATCH_RECOGNIZE (...)

	// Rare syntax has no kinds of its own. Its columns, calls and queries are ordinary nodes.

	Syntax // Text: its first words, as a label that is not printed; part+: Keyword, Group, List or other nodes, printed with spaces between
	Group  // part*: in parentheses, with spaces between
	List   // item*: with commas between

	// Statements.

	Script   // statement*: a query, Command, Header, Jinja, OnVirtualUpdate or macro
	Command  // Text: its first word; a run of Verbatim, Name (a table), query, and macro nodes, printed with nothing between
	Verbatim // Text: source text. The spaces and comments between tokens are nodes of their own, with flag Gap

	// Templates: the syntax of SQLMesh projects.

	MacroVar        // Text: the name: @x
	MacroIdent      // Text: as written, without quotes: @{x}, price_@{c}, n_@c, "a_@{b}". Flag Quoted
	MacroString     // Text: the value of @'...'
	MacroCall       // Text: the name; argument*: an expr, Lambda, NamedArg, Alias, Ordered, query or Command
	MacroClause     // Text: WITH, JOIN, WHERE, GROUP_BY, HAVING, ORDER_BY or LIMIT; condition clause. It stands where the clause would
	Header          // Text: MODEL, AUDIT or METRIC; Property*
	Property        // Text: the name in lower case; value. See parse.PropertyValue for the values
	Props           // Text: the kind's name in upper case; Property*: FULL, SEED (path 'a.csv')
	MergeWhen       // Text: MATCHED, NOT MATCHED, NOT MATCHED BY SOURCE, ...; condition? MergeAction
	MergeAction     // Text: UPDATE SET with Binary "=" children or a Star; DELETE or DO NOTHING with none; INSERT with Tuple? Values or a Star
	Jinja           // Text: the template between JINJA_QUERY_BEGIN; (or, with flag Statement, JINJA_STATEMENT_BEGIN;) and JINJA_END;
	OnVirtualUpdate // statement*
)

//go:generate go run golang.org/x/tools/cmd/stringer -type Kind
