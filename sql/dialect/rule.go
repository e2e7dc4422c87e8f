package dialect

import "strings"

// Rules give the syntax that needs no kind of node of its own, as patterns in the notation of vendors' manuals, with
// spaces between all tokens:
//
//	WORD        that keyword or symbol
//	( a )       a in parentheses
//	[ a | b ]   a, b or nothing; with ]* any number of them
//	{ a | b }   a or b; with }, one or more of them, with commas between
//	<expr>      an expression; package parse lists the other holes
//
// The first pattern that fits is taken, and there is no going back once a hole is filled.
type Rules map[Place][]string

// Place is where in a query a rule applies.
type Place uint8

// The places.
const (
	QueryClause  Place = iota // among the clauses of a query
	TableSuffix               // after a source, before or after its alias
	JoinSuffix                // between a joined table and its condition
	StarSuffix                // after *
	OrderSuffix               // after an item of ORDER BY
	CTESuffix                 // after a common table expression
	PivotSuffix               // at the end of PIVOT (...)
	PivotClause               // among the clauses of a PIVOT statement
	PipeOperator              // after |>
	Operand                   // in place of an expression
	Source                    // in place of a table
	Arguments                 // a function's name, then all that is between its parentheses
	CallTail                  // after the arguments of a call
	CallSuffix                // after a call
	ColumnSuffix              // after the type in a column's definition
	RowPattern                // MATCH_RECOGNIZE
	places
)

// Rule is a compiled pattern.
type Rule struct {
	Label string // its first words
	Terms []Term
}

// Term is one step of a rule: a Token (a keyword, a symbol or a <hole>) or else a choice.
type Term struct {
	Token   string
	Choices [][]Term
	Closer  string // of a choice: ) ] ]* } or },
}

func sharedRules() Rules {
	return Rules{
		QueryClause: {"FOR { UPDATE | SHARE | NO KEY UPDATE | KEY SHARE } [ OF { <name> }, ] [ NOWAIT | WAIT <number> | SKIP LOCKED ]"},
		TableSuffix: {
			"WITH ORDINALITY",
			"TABLESAMPLE [ <word> ] ( <amount> [ PERCENT | % | ROWS ] ) [ { REPEATABLE | SEED } ( <expr> ) ]",
		},
		PivotSuffix: {"GROUP BY <exprs>", "DEFAULT ON NULL ( <expr> )"},
		CallTail: {
			"SEPARATOR <expr>",
			"ON OVERFLOW { ERROR | TRUNCATE [ <string> ] [ { WITH | WITHOUT } COUNT ] }",
			"{ NULL | ABSENT } ON NULL",
			"{ WITH | WITHOUT } UNIQUE [ KEYS ]",
			"{ WITH | WITHOUT } [ CONDITIONAL | UNCONDITIONAL ] [ ARRAY ] WRAPPER",
			"{ KEEP | OMIT } QUOTES [ ON SCALAR STRING ]",
			"RETURNING <type> [ FORMAT JSON [ ENCODING <word> ] ]",
			"PASSING <items>",
			"{ NULL | ERROR | TRUE | FALSE | UNKNOWN | EMPTY [ ARRAY | OBJECT ] | DEFAULT <expr> } ON { EMPTY | ERROR }",
		},
		CallSuffix:   {"FROM { FIRST | LAST } <before-over>"},
		ColumnSuffix: {"NOT NULL", "NULL", "COMMENT <string>", "COLLATE <name>", "DEFAULT <expr>", "PRIMARY KEY"},
		Arguments: {
			"JSON_TABLE <exprs> [ AS <ident> ] [ PASSING <items> ] COLUMNS ( <raw> ) [ <raw> ]",
			"NORMALIZE <expr> [ , <word> ]",
		},
		RowPattern: {`MATCH_RECOGNIZE ( [ PARTITION BY <exprs> ] [ ORDER BY <order> ] [ MEASURES { [ FINAL | RUNNING ] <item> }, ]
			[ ONE ROW PER MATCH | ALL ROWS PER MATCH [ { SHOW | OMIT } EMPTY MATCHES | WITH UNMATCHED ROWS ] ]
			[ AFTER MATCH SKIP { PAST LAST ROW | TO NEXT ROW | TO [ FIRST | LAST ] <ident> } ] [ PATTERN ( <raw> ) ]
			[ SUBSET { <ident> = ( { <ident> }, ) }, ] [ DEFINE { <ident> AS <expr> }, ] )`},
	}
}

// PipeOperators gives the patterns of pipe syntax, but for joins and set operations, which the parser knows.
func PipeOperators() []string {
	return []string{
		"{ SELECT | EXTEND } [ DISTINCT ] [ AS { STRUCT | VALUE } ] <items>",
		"AGGREGATE [ <order> ] [ GROUP [ AND ORDER ] BY <order> ]",
		"{ WHERE | CALL } <item>",
		"{ SET | DROP | RENAME } <items>",
		"ORDER BY <order>",
		"LIMIT <expr> [ OFFSET <expr> ]",
		"AS <ident>",
		"DISTINCT",
		"TABLESAMPLE [ <word> ] ( <amount> [ PERCENT | ROWS ] )",
		"{ PIVOT | UNPIVOT } ( <items> FOR <operand> IN ( <raw> ) ) [ [ AS ] <ident> ]",
	}
}

// RulesAt gives the rules of a place that can start with the word.
func (d *Dialect) RulesAt(place Place, word string) []Rule { return d.rules[place][word] }

func (d *Dialect) indexRules() {
	for _, rules := range []Rules{d.Rules, sharedRules()} {
		for place, patterns := range rules {
			if d.rules[place] == nil {
				d.rules[place] = map[string][]Rule{}
			}
			for _, pattern := range patterns {
				d.addRule(place, compile(pattern))
			}
		}
	}
}

func (d *Dialect) addRule(place Place, rule Rule) {
	if rule.Terms[0].Closer == ")" {
		d.rules[place]["("] = append(d.rules[place]["("], rule)
		return
	}
	starts := rule.Terms[0].Choices
	if starts == nil {
		starts = [][]Term{rule.Terms}
	}
	for _, start := range starts {
		word := start[0].Token
		if rule.Terms[0].Choices != nil {
			rule.Label = word
		}
		d.rules[place][word] = append(d.rules[place][word], rule)
		d.addRole(word, StartsRule)
	}
}

func compile(pattern string) Rule {
	tokens := strings.Fields(pattern)
	whole, _ := compileChoice(tokens)
	label := 0
	for label < len(tokens) && 'A' <= tokens[label][0] && tokens[label][0] <= 'Z' {
		label++
	}
	return Rule{Label: strings.Join(tokens[:label], " "), Terms: whole.Choices[0]}
}

// compileChoice reads up to a closing bracket, and gives the tokens after it.
func compileChoice(tokens []string) (Term, []string) {
	choice := Term{Choices: [][]Term{nil}}
	for len(tokens) > 0 {
		term := Term{Token: tokens[0]}
		switch tokens = tokens[1:]; term.Token {
		case ")", "]", "]*", "}", "},":
			choice.Closer = term.Token
			return choice, tokens
		case "|":
			choice.Choices = append(choice.Choices, nil)
			continue
		case "(", "[", "{":
			term, tokens = compileChoice(tokens)
		}
		last := &choice.Choices[len(choice.Choices)-1]
		*last = append(*last, term)
	}
	return choice, nil
}
