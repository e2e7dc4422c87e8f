package dialect

import (
	"strings"
	"sync"
)

// Word is what a dialect knows of a word in upper case, or of a symbol.
type Word struct {
	Infix, Prefix Precedence
	Roles         Role
}

// Role is a set of the parts that a word can play.
type Role uint8

// The roles.
const (
	Symbol     Role = 1 << iota // punctuation that is one token
	NoName                      // cannot be a column or a table without quotes
	NoAlias                     // cannot be an alias without AS
	StartsRule                  // is the first word of some rule
	BareCall                    // is a function without parentheses
)

const (
	symbols = ":: := => -> |>"
	noNames = `AND AS CASE DISTINCT ELSE EXCEPT FROM GROUP HAVING IN INTERSECT INTO IS JOIN NOT ON OR ORDER SELECT THEN
		UNION USING WHEN WHERE WITH`
	noAliases = `ASC BETWEEN BY CREATE CROSS DESC END FETCH FOR FULL INNER LATERAL LEFT LIKE LIMIT MINUS NATURAL NULL OFFSET
		OUTER QUALIFY RETURNING RIGHT`
	reservedEverywhere = `ALL ANY ARRAY CAST CHECK COLLATE COLUMN CONSTRAINT DEFAULT EXISTS FALSE FOREIGN GRANT INTERVAL
		PRIMARY REFERENCES TABLE TO TRUE UNIQUE VALUES WINDOW`
)

func sharedOperators() map[Precedence]string {
	return map[Precedence]string{
		Or: "OR", And: "AND", Is: "IS", Compare: "=,==,<>,!=,<,<=,>,>=", Like: "NOT,IN,BETWEEN,LIKE,ILIKE",
		Escape: "ESCAPE", Other: "||", BitOr: "|", BitXor: "^", BitAnd: "&", Shift: "<<,>>", Add: "+,-",
		Multiply: "*,/,%", Zone: "AT", Collate: "COLLATE", Access: "::,[,.",
	}
}

// Word looks up a word in upper case, or a symbol.
func (d *Dialect) Word(upper string) Word { return d.words[upper] }

// Infix gives the precedence of an operator as a node's Text spells it.
func (d *Dialect) Infix(operator string) Precedence {
	first, _, _ := strings.Cut(operator, " ")
	if precedence := d.words[first].Infix; precedence != None {
		return precedence
	}
	return Other
}

// RightSide gives how tightly an infix operator of the precedence binds to its right.
func (g *Grammar) RightSide(operator string, own Precedence) Precedence {
	return max(own, g.RightSides[operator])
}

// IsReserved reports whether a name, in any case, is a keyword that needs quotes.
func (d *Dialect) IsReserved(name string) bool {
	var buffer [64]byte
	upper := appendUpper(buffer[:0], name)
	return d.words[string(upper)].Roles&(NoName|NoAlias|BareCall) != 0 || d.reserved()[string(upper)]
}

func (d *Dialect) indexWords() {
	d.words = make(map[string]Word, 256)
	d.addOperators(func(w *Word, p Precedence) { w.Infix = p }, sharedOperators(), d.Operators)
	d.addOperators(func(w *Word, p Precedence) { w.Prefix = p }, map[Precedence]string{Not: "NOT", Sign: "-,+,~"}, d.Prefixes)
	for role, words := range map[Role]string{Symbol: symbols, NoName | NoAlias: noNames, NoAlias: noAliases} {
		for word := range strings.FieldsSeq(words) {
			d.addRole(word, role)
		}
	}
	for name, f := range d.Functions() {
		if f.Is(Niladic) {
			d.addRole(name, BareCall)
		}
	}
	d.reserved = sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(reservedEverywhere + " " + d.Reserved) {
			set[word] = true
		}
		return set
	})
}

func (d *Dialect) addOperators(set func(*Word, Precedence), tables ...map[Precedence]string) {
	for _, table := range tables {
		for precedence, operators := range table {
			for operator := range strings.SplitSeq(operators, ",") {
				word := d.words[operator]
				set(&word, precedence)
				word.Roles |= Symbol
				d.words[operator] = word
			}
		}
	}
}

func (d *Dialect) addRole(text string, role Role) {
	word := d.words[text]
	word.Roles |= role
	d.words[text] = word
}
