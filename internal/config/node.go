package config

import (
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

type shape int

const (
	null shape = iota
	scalar
	list
	mapping
)

// node is a YAML value that remembers where it was written. Nodes never change, so aliases and merges share them.
type node struct {
	shape   shape
	text    string // a scalar as written, so that dates stay text and numbers keep their digits
	bare    bool   // an unquoted scalar, which may be a number or a boolean
	items   []*node
	entries []entry // in the order written
	place   place
}

type entry struct {
	key   string
	place place
	value *node
}

func (n *node) index(key string) int {
	if n == nil {
		return -1
	}
	return slices.IndexFunc(n.entries, func(e entry) bool { return e.key == key })
}

// get gives the value of a key, or nil when it is absent or null.
func (n *node) get(key string) *node {
	if i := n.index(key); i >= 0 && n.entries[i].value.shape != null {
		return n.entries[i].value
	}
	return nil
}

// nearest follows keys and list positions as far as they exist.
func (n *node) nearest(path ...string) *node {
	if n == nil {
		return &node{}
	}
	for _, key := range path {
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(n.items) {
			n = n.items[i]
		} else if next := n.get(key); next != nil {
			n = next
		} else {
			break
		}
	}
	return n
}

// merge lays over on base: mappings key by key, while any other value but null replaces the one below.
func merge(base, over *node) *node {
	switch {
	case over == nil || over.shape == null && base != nil:
		return base
	case base == nil || base.shape != mapping || over.shape != mapping:
		return over
	}
	merged := &node{shape: mapping, entries: slices.Clone(base.entries), place: base.place}
	for _, e := range over.entries {
		if i := merged.index(e.key); i < 0 {
			merged.entries = append(merged.entries, e)
		} else if e.value.shape != null {
			merged.entries[i] = entry{e.key, e.place, merge(merged.entries[i].value, e.value)}
		}
	}
	return merged
}

// plain gives nil, a bool, a string, a json.Number, a []any or a map[string]any.
func (n *node) plain() any {
	switch n.shape {
	case null:
		return nil
	case list:
		items := make([]any, len(n.items))
		for i, item := range n.items {
			items[i] = item.plain()
		}
		return items
	case mapping:
		return n.plainMap()
	}
	if !n.bare {
		return n.text
	}
	switch n.text {
	case "true", "True", "TRUE":
		return true
	case "false", "False", "FALSE":
		return false
	}
	if number, ok := asNumber(n.text); ok {
		return number
	}
	return n.text
}

func (n *node) plainMap() map[string]any {
	values := map[string]any{}
	if n != nil {
		for _, e := range n.entries {
			values[e.key] = e.value.plain()
		}
	}
	return values
}

var decimalPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\+|(-))?0*(\d*)(?:\.(\d*))?([eE][-+]?\d+)?$`)
})

// asNumber respells a YAML number as JSON wants it, without going through a float.
func asNumber(text string) (json.Number, bool) {
	if digits := strings.TrimLeft(text, "+-."); digits == "" || digits[0] < '0' || digits[0] > '9' {
		return "", false
	}
	parts := decimalPattern().FindStringSubmatch(strings.ReplaceAll(text, "_", ""))
	if parts == nil {
		whole, ok := new(big.Int).SetString(text, 0) // 0x1F, 0o17
		return json.Number(whole.String()), ok
	}
	sign, whole, fraction, exponent := parts[1], parts[2], parts[3], parts[4]
	if whole == "" {
		whole = "0"
	}
	if strings.Contains(text, ".") {
		whole += "." + fraction
		if fraction == "" {
			whole += "0"
		}
	}
	return json.Number(sign + whole + exponent), true
}
