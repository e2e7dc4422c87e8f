package secret

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestHideAndReveal(t *testing.T) {
	set := NewSet(map[string]string{"A": "hunter2", "LONGER": "hunter2-b", "QUOTED": `it's\1"`, "WORD": "postgres", "EMPTY": ""})
	for text, want := range map[string]string{
		"GRANT ALL TO postgres":  "GRANT ALL TO postgres",
		"'hunter2', 'hunter2-b'": "'[weft secret A]', '[weft secret LONGER]'",
		`'it''s\1"'`:             "'[weft secret QUOTED~]'",
		`'it''s\\1"'`:            "'[weft secret QUOTED~~]'",
		`["it's\\1\""]`:          `["[weft secret QUOTED~~~~]"]`,
	} {
		hidden := set.Hide(text)
		if revealed, err := set.Reveal(hidden); hidden != want || revealed != text || err != nil {
			t.Errorf("%s is hidden as %s, and revealed as %s with the error %v", text, hidden, revealed, err)
		}
	}
}

func TestMissingSecret(t *testing.T) {
	_, err := NewSet(nil).Reveal("[weft secret DB_PASSWORD~]")
	if want := "it needs the secret DB_PASSWORD, which is never stored and is not set here"; err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestErrorThatQuotesAPart(t *testing.T) {
	err := NewSet(map[string]string{"A": "k9-x7Qp-22z"}).HideError(fmt.Errorf("%w near 'k9-x7Qp...", io.EOF))
	if err.Error() != "EOF near '*******..." || !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
}
