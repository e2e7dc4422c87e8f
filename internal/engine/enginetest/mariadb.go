package enginetest

import (
	"context"
	"sync"
	"testing"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/relation"
)

// mariadbServer has settings that weft must overrule: Latin-1, a lax mode, and a zone that is not UTC.
var mariadbServer = server{
	program: "mariadbd",
	folders: []string{"/usr/sbin", "/usr/libexec"},
	script: `small='--innodb-log-file-size=16M --innodb-flush-log-at-trx-commit=0 --innodb-flush-method=nosync --debug-no-sync'
mariadb-install-db --no-defaults --datadir="$FOLDER/data" --skip-test-db $small >/dev/null
echo "CREATE USER weft IDENTIFIED BY '$PASSWORD';
GRANT ALL ON *.* TO weft WITH GRANT OPTION;" >start.sql
exec "$SERVER" --no-defaults --datadir="$FOLDER/data" --socket=socket --bind-address=127.0.0.1 --port="$PORT" $small \
  --init-file="$FOLDER/start.sql" --skip-name-resolve --character-set-server=latin1 --sql-mode= --default-time-zone=+09:00`,
	stopSignal: "KILL",
	admin:      func(port int) string { return connectionYAML("mysql", port, "mysql") },
}

// mariadbUse is held by the test that has the server.
var mariadbUse struct {
	sync.Mutex
	holders sync.Map
}

func newMariaDB(t testing.TB) Database {
	t.Helper()
	mariadbServer.need(t)
	if _, held := mariadbUse.holders.LoadOrStore(t, true); !held {
		mariadbUse.Lock()
		t.Cleanup(mariadbUse.Unlock)
		if err := administer(mariadbServer.admin(mariadbServer.port), emptyMariaDB); err != nil {
			t.Fatal(err)
		}
	}
	return database(t, connectionYAML("mysql", mariadbServer.port, "test"))
}

func emptyMariaDB(ctx context.Context, s *engine.Session) error {
	const query = "SELECT schema_name FROM information_schema.schemata" +
		" WHERE schema_name NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')"
	var statements []string
	err := s.Query(ctx, query, nil, func(scan func(...any) error) error {
		var schema relation.Name
		err := scan(&schema.Schema)
		statements = append(statements, "DROP SCHEMA "+s.Engine().Quote(schema))
		return err
	})
	if err != nil {
		return err
	}
	return s.Script(ctx, append(statements, "CREATE SCHEMA test")...)
}
