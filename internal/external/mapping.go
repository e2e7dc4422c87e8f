package external

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// index gives the place of a key among a mapping's keys and values, or -1.
func index(mapping *yaml.Node, key string) int {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// get gives an empty node for a key that is absent.
func get(mapping *yaml.Node, key string) *yaml.Node {
	if at := index(mapping, key); at >= 0 {
		return mapping.Content[at+1]
	}
	return &yaml.Node{}
}

// put keeps the comment and the anchor of a value that it replaces.
func put(mapping *yaml.Node, key string, value *yaml.Node) {
	at := index(mapping, key)
	if at < 0 {
		mapping.Content = append(mapping.Content, text(key), value)
		return
	}
	value.LineComment, value.Anchor = mapping.Content[at+1].LineComment, mapping.Content[at+1].Anchor
	mapping.Content[at+1] = value
}

// set leaves a value that differs only in case.
func (f *File) set(mapping *yaml.Node, key, value string) {
	if !strings.EqualFold(get(mapping, key).Value, value) {
		f.changed = true
		put(mapping, key, text(value))
	}
}

func text(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
}
