// Package pythontest finds an interpreter for tests.
package pythontest

import (
	"cmp"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

var findPython = sync.OnceValues(func() (string, error) {
	const probe = "import sys, pandas, polars, pyarrow, sqlglot; print(sys.executable)"
	path, err := exec.Command(cmp.Or(os.Getenv("WEFT_PYTHON"), "python3"), "-c", probe).Output()
	return strings.TrimSpace(string(path)), err
})

// Interpreter gives one with the packages that the tests import. Without it the test is skipped, or fails if
// WEFT_TEST_ALL_ENGINES is 1.
func Interpreter(t testing.TB) string {
	t.Helper()
	path, err := findPython()
	if err == nil {
		return path
	}
	const missing = "there is no python3 with pandas, polars, pyarrow and sqlglot"
	if os.Getenv("WEFT_TEST_ALL_ENGINES") == "1" {
		t.Fatal(missing + ", and WEFT_TEST_ALL_ENGINES is 1")
	}
	t.Skip(missing)
	return ""
}
