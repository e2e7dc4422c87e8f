package engine

import (
	"fmt"
	"strings"
)

// TimeCodes is how an engine writes the formats of times.
type TimeCodes struct {
	Codes   map[byte]string          // by strftime's letter
	Literal func(text string) string // for the text between codes
}

// Translate rewrites a format in strftime's codes, for reading times.
func (c TimeCodes) Translate(format string) (string, error) {
	var out strings.Builder
	for {
		text, rest, found := strings.Cut(format, "%")
		if text != "" {
			out.WriteString(c.Literal(text))
		}
		if !found {
			return out.String(), nil
		}
		rest = strings.TrimPrefix(rest, "-") // engines read numbers with or without padding
		if rest == "" || c.Codes[rest[0]] == "" {
			return "", fmt.Errorf("the engine cannot read times with %%%.1s in their format", rest)
		}
		out.WriteString(c.Codes[rest[0]])
		format = rest[1:]
	}
}
