// Package timefmt converts the format strings of dates and times between an engine's codes and those of DuckDB's strftime.
package timefmt

import (
	"fmt"
	"strings"
	"unicode"
)

// Codes is one engine's notation.
type Codes struct {
	// pairs are code=strftime, separated by commas, with the preferred code first. A pair written code<strftime is
	// good only for reading a time: it prints something else, as a padded name does.
	pairs string
	quote byte // encloses plain text. Without one, codes start with % and all else is plain
	folds bool // case does not count, except that a code listed in mixed case prints names in that case
}

// Use is what a format is for.
type Use bool

// The uses.
const (
	Printing Use = false
	Reading  Use = true
)

type pair struct{ code, strftime string }

func (c Codes) table(use Use) (table []pair) {
	for entry := range strings.SplitSeq(c.pairs, ",") {
		at := strings.IndexAny(entry, "=<")
		if entry[at] == '=' || use == Reading {
			table = append(table, pair{strings.TrimSpace(entry[:at]), entry[at+1:]})
		}
	}
	return table
}

// ToStrftime converts a format in the engine's codes.
func (c Codes) ToStrftime(format string, use Use) (string, error) {
	var out strings.Builder
	table := c.table(use)
	for rest := format; rest != ""; {
		size := 1
		switch found := c.longest(table, rest, use); {
		case found.code != "":
			out.WriteString(found.strftime)
			size = len(found.code)
		case c.quote != 0 && rest[0] == c.quote:
			plain, _, _ := strings.Cut(rest[1:], string(c.quote))
			if size = min(len(plain)+2, len(rest)); plain == "" {
				plain = rest[:1]
			}
			out.WriteString(strings.ReplaceAll(plain, "%", "%%"))
		case c.quote == 0 && rest[0] == '%', c.quote != 0 && isCodeCharacter(rest[0]) && (!c.folds || rest[0] != 'T'):
			return "", unknownCode(rest)
		default:
			out.WriteString(strings.ReplaceAll(rest[:1], "%", "%%"))
		}
		rest = rest[size:]
	}
	return out.String(), nil
}

// longest finds the longest code that a text starts with.
func (c Codes) longest(table []pair, text string, use Use) (best pair) {
	for _, p := range table {
		size := len(p.code)
		if size <= len(best.code) || size > len(text) {
			continue
		}
		cutsRun := c.quote != 0 && size < len(text) && text[size] == text[size-1]
		anyCase := c.folds && (use == Reading || !strings.ContainsFunc(p.code, unicode.IsLower))
		if !cutsRun && (text[:size] == p.code || anyCase && strings.EqualFold(text[:size], p.code)) {
			best = p
		}
	}
	return best
}

// FromStrftime converts a format to the engine's codes.
func (c Codes) FromStrftime(format string, use Use) (string, error) {
	var out strings.Builder
	table := c.table(use)
	for rest := strings.NewReplacer("%%", "%%", "%x", "%Y-%m-%d", "%X", "%H:%M:%S", "%T", "%H:%M:%S").Replace(format); rest != ""; {
		var best pair
		for _, p := range table {
			if len(p.strftime) > len(best.strftime) && strings.HasPrefix(rest, p.strftime) {
				best = p
			}
		}
		switch size := len(rest) - len(strings.TrimLeftFunc(rest, isCodeRune)); {
		case best.code != "":
			out.WriteString(best.code)
			rest = rest[len(best.strftime):]
		case c.quote != 0 && strings.HasPrefix(rest, "%%"):
			out.WriteByte('%')
			rest = rest[2:]
		case rest[0] == '%', c.quote != 0 && rest[0] == c.quote:
			return "", unknownCode(rest)
		case c.quote != 0 && size > 0:
			out.WriteString(string(c.quote) + rest[:size] + string(c.quote))
			rest = rest[size:]
		default:
			out.WriteByte(rest[0])
			rest = rest[1:]
		}
	}
	return out.String(), nil
}

// isCodeCharacter reports whether a character may have a meaning where codes have no % before them. Digits do in the
// formats of numbers, which the same functions take.
func isCodeCharacter(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '#' || c == '['
}

func isCodeRune(r rune) bool { return r <= unicode.MaxASCII && isCodeCharacter(byte(r)) }

func unknownCode(rest string) error {
	return fmt.Errorf("the format has a code with no counterpart, at %q", rest)
}
