package enginetest

import (
	"fmt"
	"sync/atomic"
	"testing"
)

// postgresServer has the default settings, except that it does not wait for the disk and is not in UTC.
var postgresServer = server{
	program: "postgres",
	folders: []string{"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/opt/homebrew/opt/postgresql*/bin"},
	script: `echo "$PASSWORD" >password
initdb -D data -U weft --pwfile password -A scram-sha-256 -E UTF8 --locale C --no-sync
exec "$SERVER" -D data -h 127.0.0.1 -p "$PORT" -k '' -F -c timezone=Asia/Tokyo`,
	stopSignal: "QUIT",
	admin:      func(port int) string { return connectionYAML("postgres", port, "postgres") },
}

var postgresDatabases atomic.Int64

func newPostgres(t testing.TB) Database {
	t.Helper()
	postgresServer.need(t)
	name := fmt.Sprint("test_", postgresDatabases.Add(1))
	postgresServer.run(t, "CREATE DATABASE "+name)
	t.Cleanup(func() { postgresServer.run(t, "DROP DATABASE "+name+" WITH (FORCE)") })
	return database(t, connectionYAML("postgres", postgresServer.port, name))
}
