package config

import "regexp"

// Mapping gives names for those that match regular expressions, tried in the order written.
type Mapping []Rule

// Rule is one line of a Mapping.
type Rule struct {
	Pattern *regexp.Regexp // anchored at the start, as Python's re.match is
	Target  string
}

// Lookup gives the target of the first rule that matches.
func (m Mapping) Lookup(name string) (target string, found bool) {
	for _, rule := range m {
		if rule.Pattern.MatchString(name) {
			return rule.Target, true
		}
	}
	return "", false
}

func (m *Mapping) decode(d *decoder, e entry) {
	for _, rule := range d.entries(e) {
		m.add(d, rule.key, rule)
	}
}

func (m *Mapping) add(d *decoder, expression string, rule entry) {
	pattern, err := regexp.Compile(expression)
	if err == nil {
		pattern, err = regexp.Compile("^(?:" + expression + ")")
	}
	switch {
	case err != nil:
		d.fail(rule.place.errorf("%v", err).WithHint("patterns are RE2, without look-ahead; the first match wins, so put exceptions first"))
	case rule.value.text == "":
		d.mismatch(rule, "mapped to a name")
	default:
		*m = append(*m, Rule{pattern, rule.value.text})
	}
}
