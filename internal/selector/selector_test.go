package selector

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/weftsql/weft/internal/relation"
)

func shop(dir string) []Node {
	node := func(table, kind, parent string, tags ...string) Node {
		return Node{
			Name: relation.Name{Schema: "shop", Table: table}, Kind: kind, Tags: tags,
			Parents: []relation.Name{{Schema: "shop", Table: parent}}, Path: filepath.Join(dir, table+".sql"),
		}
	}
	return []Node{
		node("items", "SEED", "outside", "raw"),
		node("order_items", "FULL", "items", "Finance"),
		node("revenue", "VIEW", "order_items", "finance", "reporting"),
		node("stock", "FULL", "items", "reporting-old"),
	}
}

// tables gives the selected tables, or the error.
func tables(dir string, expressions ...string) string {
	selected, err := Select(shop(dir), expressions, dir)
	if err != nil {
		return err.Error()
	}
	var names []string
	for name := range selected {
		names = append(names, name.Table)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestSelect(t *testing.T) {
	for expression, want := range map[string]string{
		`SHOP."Items"`:                       "items",
		"shop.*items":                        "items order_items",
		"*.*e*u*":                            "revenue",
		"+shop.order_items":                  "items order_items",
		"shop.order_items+":                  "order_items revenue",
		"+shop.order_items+":                 "items order_items revenue",
		"tag:FINANCE":                        "order_items revenue",
		"tag:reporting*":                     "revenue stock",
		"(tag:finance & ^tag:reporting)":     "order_items",
		"tag:raw | tag:finance & *.revenue":  "items revenue",
		"^(tag:raw|tag:finance) & shop.*":    "stock",
		"+(shop.stock | tag:none)":           "items stock",
		"^shop.order_items+ & ^tag:obsolete": "items stock",
		"resource_type:seed":                 "items",
	} {
		if got := tables("", expression); got != want {
			t.Errorf("%s: got %s, want %s", expression, got, want)
		}
	}
	if got := tables("", "shop.items", "shop.stock"); got != "items stock" {
		t.Errorf("the union is %s", got)
	}
}

func TestFaults(t *testing.T) {
	for expression, want := range map[string]string{
		"shop.item":              "did you mean shop.items?",
		"stock":                  "did you mean shop.stock?",
		"shop.* & ^shop.stok":    "no model is named shop.stok",
		"tag:finanse":            "did you mean tag:Finance?",
		"other.*":                "matches no model",
		"(shop.items":            "not closed",
		"shop.items shop.stock":  "expected & or |",
		"shop.items &":           "is missing",
		"":                       "is missing",
		"owner:me":               "unknown method owner",
		"git:--output=x":         "is not a branch",
		strings.Repeat("(", 999): "nested more than",
	} {
		if got := tables("", expression); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", expression, got, want)
		}
	}
}

func TestGit(t *testing.T) {
	root := t.TempDir()
	dir := filepath.Join(root, "project")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	run := func(command string) {
		if _, err := git(root, strings.Fields("-c user.name=test -c user.email=test@example.com "+command)...); err != nil {
			t.Fatal(err)
		}
	}
	write := func(table, text string) {
		if err := os.WriteFile(filepath.Join(dir, table+".sql"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, table := range []string{"items", "order_items", "revenue"} {
		write(table, "1")
	}
	run("init -b main")
	run("add .")
	run("commit -m first")
	if got := tables(dir, "git:main"); got != "" {
		t.Errorf("nothing changed, but got %s", got)
	}
	run("checkout -b feature/x")
	write("order_items", "2")
	run("commit -am second")
	write("revenue", "2")
	write("stock", "1")
	if got := tables(dir, "git:main"); got != "order_items revenue stock" {
		t.Errorf("against main: %s", got)
	}
	if got := tables(dir, "git:feature/x"); got != "revenue stock" {
		t.Errorf("against the branch: %s", got)
	}
	if got := tables(dir, "git:nowhere"); !strings.Contains(got, "git diff:") {
		t.Errorf("against no branch: %s", got)
	}
}
