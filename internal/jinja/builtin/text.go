package builtin

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/weftsql/weft/internal/jinja/value"
)

// text makes a filter without arguments that works on the printed form of its value.
func text[R any](f func(string) R) filter {
	return value.Nullary(func(v value.Value) R { return f(value.Str(v)) })
}

// stringMethod makes a filter that calls a method on the printed form of its value.
func stringMethod(name string) filter {
	return func(v value.Value, args value.Args) (value.Value, error) {
		method, _ := value.OwnAttr(value.Str(v), name)
		return value.Call(method, args)
	}
}

// title differs from str.title in what starts a word: it leaves "it's" and "a_b" as one.
func title(s string) string {
	inWord := false
	return strings.Map(func(r rune) rune {
		follows := inWord
		if inWord = !unicode.IsSpace(r) && !strings.ContainsRune("-({[<", r); follows {
			return unicode.ToLower(r)
		}
		return unicode.ToUpper(r)
	}, s)
}

var tagPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<!--.*?-->|<.*?>`) })

func stripTags(s string) string {
	return html.UnescapeString(strings.Join(strings.Fields(tagPattern().ReplaceAllString(s, "")), " "))
}

func countWords(s string) int {
	return len(strings.FieldsFunc(s, func(r rune) bool { return r != '_' && !unicode.In(r, unicode.L, unicode.N) }))
}

func center(v value.Value, args value.Args) (value.Value, error) {
	width := 80
	if err := args.Unpack("width?", &width); err != nil {
		return nil, err
	}
	return stringMethod("center")(v, value.Positional(width))
}

func replace(v value.Value, args value.Args) (value.Value, error) {
	var old, replacement, count value.Value
	if err := args.Unpack("old new count?", &old, &replacement, &count); err != nil {
		return nil, err
	}
	return stringMethod("replace")(v, value.Positional(value.Str(old), value.Str(replacement), count))
}

func format(v value.Value, args value.Args) (value.Value, error) {
	if len(args.Keywords) == 0 {
		return value.Interpolate(value.Str(v), value.Tuple(args.Positional))
	}
	if len(args.Positional) > 0 {
		return nil, errors.New("takes arguments by position or by name, not both")
	}
	named, err := newDict(args)
	if err != nil {
		return nil, err
	}
	return value.Interpolate(value.Str(v), named)
}

// indentation reads a width that is either a number of spaces or the text itself.
func indentation(width value.Value) (string, error) {
	if s, ok := width.(string); ok {
		return s, nil
	}
	if n, ok := value.AsInt(width); ok {
		return value.Repeat(" ", n)
	}
	return "", fmt.Errorf("an indentation is a number or a string, not %s", value.TypeName(width))
}

func indent(v value.Value, args value.Args) (value.Value, error) {
	var width value.Value = 4
	var first, blank bool
	var s string
	if err := cmp.Or(store(v, &s), args.Unpack("width? first? blank?", &width, &first, &blank)); err != nil {
		return nil, err
	}
	margin, err := indentation(width)
	if err != nil {
		return nil, err
	}
	lines, err := value.Lines(s+"\n", false)
	if err != nil || len(lines)*len(margin) > value.MaxText {
		return nil, cmp.Or(err, value.ErrTooLong)
	}
	for i, line := range lines {
		if i == 0 && first || i > 0 && (blank || line != "") {
			lines[i] = margin + line
		}
	}
	return strings.Join(lines, "\n"), nil
}

func truncate(v value.Value, args value.Args) (value.Value, error) {
	size, end, leeway := 255, "...", 5
	var midWord bool
	var s string
	if err := cmp.Or(store(v, &s), args.Unpack("length? killwords? end? leeway?", &size, &midWord, &end, &leeway)); err != nil {
		return nil, err
	}
	runes, endSize := []rune(s), len([]rune(end))
	if size < endSize || leeway < 0 {
		return nil, fmt.Errorf("the length must be at least %d, and the leeway at least 0", endSize)
	}
	if len(runes)-size <= leeway {
		return v, nil
	}
	kept := string(runes[:size-endSize])
	if space := strings.LastIndexByte(kept, ' '); space >= 0 && !midWord {
		kept = kept[:space]
	}
	return kept + end, nil
}

func urlEncode(v value.Value, args value.Args) (value.Value, error) {
	if isA[string](v) || !isIterable(v) {
		return strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(value.Str(v))), args.Unpack("")
	}
	if dict, ok := value.AsDict(v); ok {
		v = value.Tuple(dict.Pairs())
	}
	pairs, err := value.Iterate(v)
	if err != nil {
		return nil, err
	}
	var out strings.Builder
	for i := 0; i < len(pairs) && out.Len() <= value.MaxText; i++ {
		pair, err := value.Iterate(pairs[i])
		if err != nil || len(pair) != 2 {
			return nil, errors.New("needs a string, a dict or pairs")
		}
		out.WriteString("&" + url.QueryEscape(value.Str(pair[0])) + "=" + url.QueryEscape(value.Str(pair[1])))
	}
	return strings.TrimPrefix(out.String(), "&"), args.Unpack("")
}

var htmlSafeJSON = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`, "'", `\u0027`)
})

func toJSON(v value.Value, args value.Args) (value.Value, error) {
	var width value.Value
	if err := args.Unpack("indent?", &width); err != nil {
		return nil, err
	}
	encoder := value.JSON{SortKeys: true}
	if width != nil {
		margin, err := indentation(width)
		if err != nil {
			return nil, err
		}
		encoder.Indent = &margin
	}
	encoded, err := encoder.Encode(v)
	return htmlSafeJSON().Replace(encoded), err
}
