package jinja

import (
	"errors"
	"fmt"
	"strings"

	"github.com/weftsql/weft/internal/jinja/syntax"
	"github.com/weftsql/weft/internal/jinja/value"
)

// loop is the variable of that name inside {% for %}.
type loop struct {
	frame        frame // around the loop
	stmt         *syntax.For
	source       value.Iterable
	read         int           // how many items of source were tried against the condition
	items        []value.Value // those that passed
	trying       bool
	index, depth int
	lastChanged  value.Value
}

// loop runs a {% for %}. Only a break or continue in its else block reaches the loop around it.
func (f *frame) loop(s *syntax.For, subject value.Value, depth int) *syntax.Jump {
	items, err := value.Iterate(subject)
	f.check(s.Items.Span, "", err)
	l := &loop{frame: *f, stmt: s, source: value.Tuple(items), depth: depth}
	if list, ok := subject.(*value.List); ok {
		l.source = list // as in Python, the loop sees what is appended meanwhile
	}
	completed := false
	for ; l.reach(l.index); l.index++ {
		f.spend(s.Items.Span, 1)
		turn := &scope{parent: f.scope}
		turn.set("loop", l)
		f.assign(turn, s.Target, l.items[l.index])
		jump := f.within(turn).exec(s.Body)
		// Jinja runs the else block unless some turn ran to its end.
		completed = completed || jump == nil
		if jump != nil && jump.Break {
			break
		}
	}
	if completed || s.Else == nil {
		return nil
	}
	return f.within(&scope{parent: f.scope}).exec(s.Else)
}

// reach reports whether the loop has an item at an index. The condition is tried no earlier than it must be,
// since it may read what the body changes.
func (l *loop) reach(index int) bool {
	if l.stmt.Condition == nil {
		l.items = l.source.Items()
		return index < len(l.items)
	}
	if l.trying { // the condition itself asks about the loop
		return index < len(l.items)
	}
	l.trying = true
	defer func() { l.trying = false }()
	for index >= len(l.items) && l.read < len(l.source.Items()) {
		item := l.source.Items()[l.read]
		l.read++
		trial := l.frame.within(&scope{parent: l.frame.scope})
		trial.assign(trial.scope, l.stmt.Target, item)
		if value.Truth(trial.eval(l.stmt.Condition)) {
			l.items = append(l.items, item)
		}
	}
	return index < len(l.items)
}

func (l *loop) length() int {
	l.reach(value.MaxItems)
	return len(l.items)
}

func (l *loop) Attr(name string) (value.Value, bool) {
	switch name {
	case "index":
		return l.index + 1, true
	case "index0":
		return l.index, true
	case "revindex":
		return l.length() - l.index, true
	case "revindex0":
		return l.length() - l.index - 1, true
	case "first":
		return l.index == 0, true
	case "last":
		return !l.reach(l.index + 1), true
	case "length":
		return l.length(), true
	case "depth":
		return l.depth + 1, true
	case "depth0":
		return l.depth, true
	case "previtem":
		return l.item(l.index - 1)
	case "nextitem":
		return l.item(l.index + 1)
	case "cycle":
		return value.Func(l.cycle), true
	case "changed":
		return value.Func(l.changed), true
	}
	return nil, false
}

func (l *loop) item(index int) (value.Value, bool) {
	if index < 0 || !l.reach(index) {
		return nil, false
	}
	return l.items[index], true
}

func (l *loop) cycle(args value.Args) (value.Value, error) {
	if len(args.Positional) == 0 {
		return nil, errors.New("there is nothing to cycle through")
	}
	return args.Positional[l.index%len(args.Positional)], nil
}

func (l *loop) changed(args value.Args) (value.Value, error) {
	previous := l.lastChanged
	l.lastChanged = value.Tuple(args.Positional)
	return !value.Equal(previous, l.lastChanged), nil
}

// Call runs a recursive loop over other items.
func (l *loop) Call(args value.Args) (value.Value, error) {
	if !l.stmt.Recursive {
		return nil, errors.New("only a loop that is marked recursive can be called")
	}
	var items value.Value
	if err := args.Unpack("items", &items); err != nil {
		return nil, err
	}
	return l.frame.enter(l.frame.template, false, func(f *frame) value.Value {
		f.scope, f.out = l.frame.scope, &strings.Builder{}
		f.loop(l.stmt, items, l.depth+1)
		return f.out.String()
	})
}

func (l *loop) TypeName() string { return "loop" }

func (l *loop) String() string { return fmt.Sprintf("<LoopContext %d/%d>", l.index+1, l.length()) }
