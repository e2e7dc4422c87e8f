package value_test

import (
	"errors"
	"testing"

	"github.com/weftsql/weft/internal/jinja/value"
)

func TestFrom(t *testing.T) {
	type label string
	data := map[string]any{"z": []uint8("bytes"), "a": []int32{1, 2}, "m": map[int]label{2: "x"}, "f": float32(0.5), "n": nil}
	if got, want := value.Repr(value.From(data)), "{'a': [1, 2], 'f': 0.5, 'm': {2: 'x'}, 'n': None, 'z': 'bytes'}"; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

func TestLargeDict(t *testing.T) {
	var dict value.Dict
	for i := range 20 {
		if err := errors.Join(dict.Put(i, "number"), dict.Put(value.Tuple{i, "a"}, i)); err != nil {
			t.Fatal(err)
		}
	}
	dict.Delete(3.0)
	dict.Delete(value.Tuple{0, "a"})
	for _, c := range []struct{ key, want value.Value }{
		{3, nil}, {true, "number"}, {19.0, "number"}, {value.Tuple{7.0, "a"}, 7}, {value.Tuple{0, "a"}, nil}, {value.NewList(), nil},
	} {
		if got, _ := dict.Get(c.key); got != c.want {
			t.Errorf("%s holds %v; want %v", value.Repr(c.key), got, c.want)
		}
	}
}

// doubled has 2^60 leaves when it is written out.
func doubled(leaf value.Value) value.Value {
	for range 60 {
		leaf = value.NewList(leaf, leaf)
	}
	return leaf
}

func TestSharedPartsTakeNoExponentialTime(t *testing.T) {
	if !value.Equal(doubled(1), doubled(1.0)) || value.Equal(doubled(1), doubled(2)) {
		t.Error("the comparison is wrong")
	}
	if _, err := value.ToGo(doubled(1)); !errors.Is(err, value.ErrTooMany) {
		t.Errorf("ToGo gave %v", err)
	}
}
