package engines_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	process "os/exec"
	"strings"
	"testing"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/engine/engines"
	"github.com/weftsql/weft/internal/engine/enginetest"
	"github.com/weftsql/weft/internal/relation"
)

func connection(t *testing.T, yaml string) config.Connection {
	t.Helper()
	c, err := config.ParseConnection(yaml)
	must(t, err)
	return c
}

func with(t *testing.T, yaml string, use func(*engine.Session)) {
	t.Helper()
	enginetest.Database{Connection: connection(t, yaml)}.Session(t, use)
}

func TestBadSettings(t *testing.T) {
	for yaml, want := range map[string]string{
		"{type: postgress}":                                      "did you mean postgres?",
		"{database: a.db}":                                       "no type",
		"{type: duckdb, databse: a.db}":                          "did you mean database?",
		"{type: duckdb, database: a.db, catalogs: {a: b.db}}":    "not both",
		"{type: duckdb, catalogs: {a: {type: sqlite}}}":          "catalog a must be a path",
		"{type: duckdb, extensions: [{nme: json}]}":              "an extension is",
		"{type: duckdb, secrets: [{key_id: a}]}":                 "each with a type",
		"{type: duckdb, filesystems: [{fs: abfs}]}":              "fsspec",
		"{type: postgres, host: 127.0.0.1}":                      "needs a database",
		"{type: postgres, database: a, sslmode: sometimes}":      "verify-full",
		"{type: mysql, user: a}":                                 "needs a host",
		"{type: mysql, host: 127.0.0.1, user: a, charset: big5}": "utf8mb4",
	} {
		_, err := engines.Traits(connection(t, yaml))
		refused(t, err, want)
	}
}

func TestDuckDBNamesItsCatalog(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, settings := range []string{
		"", "database: ':memory:'", "database: Shop.v2.duckdb", "database: .hidden.db", "database: main.db", "database: 'a b'",
		"catalogs: {first: one.db, second: ':memory:'}", "catalogs: {memory: ':memory:', second: two.db}",
	} {
		with(t, "{type: duckdb, "+settings+"}", func(s *engine.Session) {
			must(t, s.Engine().Session(t.Context(), func(later *engine.Session) error {
				expect(t, later, "SELECT current_database()", s.Engine().Traits().Catalog)
				return nil
			}))
		})
	}
}

func TestDuckDBSettings(t *testing.T) {
	t.Chdir(t.TempDir())
	const yaml = `{type: duckdb, catalogs: {local: a.db, other: {path: b.db, read_only: false}}, extensions: [json, {name: icu}],
  connector_config: {threads: 1, errors_as_json: false, default_null_order: nulls_first, allow_community_extensions: false},
  secrets: {proxy: {type: http, bearer_token: "it's hidden", extra_http_headers: {a: b}}}}`
	with(t, yaml, func(s *engine.Session) {
		other := relation.Name{Catalog: "other", Schema: "w"}
		must(t, s.CreateSchemas(t.Context(), []relation.Name{other, in("")}))
		exec(t, s, "CREATE TABLE other.w.t (n INT)")
		found, err := s.Relations(t.Context(), []relation.Name{in("")})
		if err != nil || len(found) != 0 {
			t.Fatalf("the default catalog has %v: %v", found, err)
		}
		expect(t, s, "SELECT current_setting('threads'), current_setting('default_null_order'), current_setting('allow_community_extensions')", "1|NULLS_FIRST|false")
		expect(t, s, "SELECT name, type FROM duckdb_secrets() WHERE NOT persistent", "proxy|http")
		expect(t, s, "SELECT block_size FROM pragma_database_size() WHERE database_name = 'other'", "65536")
	})
}

func TestDuckDBTakesDeeplyNestedQueries(t *testing.T) {
	const depth = 1000
	query := strings.Repeat("SELECT n + 1 AS n FROM (", depth) + "SELECT 0 AS n" + strings.Repeat(")", depth)
	with(t, "{type: duckdb}", func(s *engine.Session) { expect(t, s, query, fmt.Sprint(depth)) })
	with(t, "{type: duckdb, connector_config: {max_expression_depth: 100}}", func(s *engine.Session) {
		_, err := s.Exec(t.Context(), query)
		refused(t, err, "set max_expression_depth under connector_config")
	})
}

func TestDuckDBLeavesTheFormatOfAnExistingFile(t *testing.T) {
	t.Chdir(t.TempDir())
	const format = "SELECT tags['storage_version'], block_size FROM duckdb_databases() JOIN pragma_database_size() USING (database_name)"
	with(t, "{type: duckdb, database: new.db}", func(s *engine.Session) {
		expect(t, s, format, "v1.2.0+|65536")
		exec(t, s, "ATTACH 'old.db' (STORAGE_VERSION 'v1.0.0', BLOCK_SIZE 262144)", "DETACH old")
	})
	with(t, "{type: duckdb, database: old.db}", func(s *engine.Session) {
		exec(t, s, "CREATE TABLE t AS SELECT 1 AS n", "CHECKPOINT")
		expect(t, s, format, "v1.0.0+|262144")
	})
}

func TestErrorsShowNoSecret(t *testing.T) {
	const secret = "wrong-but-secret"
	fails := func(t *testing.T, yaml, want string) {
		e, err := engines.Open(t.Context(), connection(t, yaml), engine.Options{})
		if err == nil {
			err = e.Session(t.Context(), func(*engine.Session) error { return nil })
			must(t, e.Close())
		}
		if refused(t, err, want); strings.Contains(err.Error(), secret) {
			t.Fatalf("the error shows the secret: %v", err)
		}
	}
	fails(t, "{type: duckdb, secrets: [{type: http, extra_http_headers: "+secret+"}]}", "cannot create the secret")
	fails(t, "{type: duckdb, catalogs: {a: '"+t.TempDir()+"/absent/password="+secret+"'}}", "cannot attach the catalog a")
	for _, name := range []string{"postgres", "mysql"} {
		t.Run(name, func(t *testing.T) {
			fails(t, strings.Replace(enginetest.New(t, name).YAML, enginetest.Password, secret, 1), "cannot connect to "+name)
		})
	}
}

func TestPostgresRole(t *testing.T) {
	yaml := strings.Replace(enginetest.New(t, "postgres").YAML, "}", `, role: pg_monitor, application_name: "it's \\ me", sslmode: disable, keepalives_idle: 5}`, 1)
	with(t, yaml, func(s *engine.Session) {
		expect(t, s, "SELECT current_user, current_setting('application_name')", `pg_monitor|it's \ me`)
	})
}

func TestMySQLNeedsNoDatabase(t *testing.T) {
	with(t, strings.Replace(enginetest.New(t, "mysql").YAML, "database: test", "ssl_disabled: true", 1), func(s *engine.Session) {
		columns, err := s.Describe(t.Context(), "SELECT DATE '2024-01-01' AS d")
		if err != nil || columns[0] != (relation.Column{Name: "d", Type: "date"}) {
			t.Fatalf("got %v: %v", columns, err)
		}
	})
}

// TestDuckDBWaitsForItsFile runs itself again, as the process that has the file until its input ends.
func TestDuckDBWaitsForItsFile(t *testing.T) {
	if yaml := os.Getenv("HOLD"); yaml != "" {
		with(t, yaml, func(*engine.Session) {
			fmt.Println("holding")
			_, err := io.Copy(io.Discard, os.Stdin)
			must(t, err)
		})
		return
	}
	database := enginetest.New(t, "duckdb")
	holder := process.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	holder.Env = append(os.Environ(), "HOLD="+database.YAML)
	input, err := holder.StdinPipe()
	must(t, err)
	output, err := holder.StdoutPipe()
	must(t, err)
	must(t, holder.Start())
	_, err = bufio.NewReader(output).ReadString('\n')
	must(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = engines.Open(ctx, database.Connection, engine.Options{Waiting: func(string) { cancel() }})
	refused(t, err, "canceled")

	var reasons []string
	database.Open(t, engine.Options{Waiting: func(reason string) {
		reasons = append(reasons, reason)
		must(t, input.Close())
	}})
	must(t, holder.Wait())
	if len(reasons) != 1 || !strings.Contains(reasons[0], "test.db is in use by") || !strings.Contains(reasons[0], fmt.Sprint(holder.Process.Pid)) {
		t.Fatalf("told %q", reasons)
	}
}
