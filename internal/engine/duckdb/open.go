// Package duckdb is the driver of the embedded DuckDB.
package duckdb

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"time"

	client "github.com/duckdb/duckdb-go/v2"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/engine"
	dialect "github.com/weftsql/weft/sql/dialect/duckdb"
)

// Describe checks a connection's settings and gives the engine's traits, without opening it.
func Describe(connection config.Connection) (engine.Traits, error) {
	s, err := readSetup(connection)
	if err != nil {
		return engine.Traits{}, err
	}
	return s.traits(connection), nil
}

func (s *setup) traits(connection config.Connection) engine.Traits {
	return engine.Traits{
		Name:             "duckdb",
		Dialect:          dialect.Dialect(),
		Catalog:          s.catalog,
		Concurrency:      cmp.Or(connection.ConcurrentTasks, runtime.GOMAXPROCS(0)),
		TransactionalDDL: true,
		Exclusive:        true,
		SerialStatements: true,
		LateBinding:      true,
		Comments:         connection.RegisterComments,
		CaselessNames:    true,
		CaselessColumns:  true,
		Checkpoint:       "CHECKPOINT",
		KeyType:          "VARCHAR",
		TextType:         "VARCHAR",
	}
}

// Open opens the database. While another process has one of its files, it waits.
func Open(ctx context.Context, connection config.Connection, options engine.Options) (*engine.Engine, error) {
	s, err := readSetup(connection)
	if err != nil {
		return nil, err
	}
	const longestPause = 250 * time.Millisecond
	told := ""
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, longestPause) {
		db, err := s.open(ctx)
		if err == nil {
			return engine.New(db, duckDB{catalog: s.catalog}, s.traits(connection), options), nil
		}
		reason, locked := lockHolder(err)
		if !locked {
			return nil, err
		}
		if reason != told && options.Waiting != nil {
			options.Waiting(reason)
		}
		told = reason
		if err := engine.Sleep(ctx, pause); err != nil {
			return nil, err
		}
	}
}

// lockHolder tells from DuckDB's message which process has which file.
func lockHolder(err error) (reason string, locked bool) {
	message := err.Error()
	_, holder, locked := strings.Cut(message, "Conflicting lock is held in ")
	if !locked {
		_, holder, locked = strings.Cut(message, "File is already open in") // on Windows
	}
	_, file, _ := strings.Cut(message, `"`)
	file, _, _ = strings.Cut(file, `"`)
	holder, _, _ = strings.Cut(holder, ". ")
	return file + " is in use by " + strings.TrimSpace(holder), locked
}

// startOptions can be given only when the database is opened.
var startOptions = []string{
	"access_mode", "allow_community_extensions", "allow_unsigned_extensions", "custom_user_agent",
	"default_block_size", "storage_compatibility_version",
}

func (s *setup) address() string {
	// These shape only new files. With the usual blocks of 256 kB, tiny tables would take four times the space, and in
	// blocks under 64 kB DuckDB does not pack integers. The usual format, that of DuckDB 0.10, has statistics so large
	// that they double the time to open a file.
	options := url.Values{"default_block_size": {"65536"}, "storage_compatibility_version": {"v1.2.0"}}
	// Each view or embedded model in a chain takes two levels, so the usual 1,000 would end a chain at 500.
	options.Set("max_expression_depth", "2500")
	for _, name := range startOptions {
		if value, ok := s.options[name]; ok {
			options.Set(name, fmt.Sprint(value))
		}
	}
	return s.path + "?" + options.Encode()
}

func (s *setup) open(ctx context.Context) (*sql.DB, error) {
	var perConnection []string
	connector, err := client.NewConnector(s.address(), func(conn driver.ExecerContext) error {
		if len(perConnection) == 0 {
			return nil
		}
		_, err := conn.ExecContext(context.Background(), strings.Join(perConnection, "; "), nil)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", s.path, err)
	}
	db := sql.OpenDB(connector)
	if perConnection, err = s.prepare(ctx, db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// prepare runs the setup on the first connection, and gives the statements that each later one must run too.
func (s *setup) prepare(ctx context.Context, db *sql.DB) (perConnection []string, err error) {
	steps := append([]step{{purpose: "set the time zone", statement: "SET GLOBAL TimeZone = 'UTC'"}}, s.extensions...)
	if err := run(ctx, db, steps...); err != nil {
		return nil, err
	}
	var local []step
	if s.catalog != catalogOf(s.path) {
		local = append(local, step{purpose: "use the catalog " + s.catalog, statement: "USE " + spell.Identifier(s.catalog)})
	}
	for _, name := range slices.Sorted(maps.Keys(s.options)) {
		if slices.Contains(startOptions, name) {
			continue
		}
		value := s.options[name]
		assignment := spell.Identifier(name) + " = " + constant(value)
		if _, err := db.ExecContext(ctx, "SET GLOBAL "+assignment); err != nil { // some options belong to a connection
			local = append(local, step{purpose: "set " + name, statement: "SET " + assignment, hidden: []string{fmt.Sprint(value)}})
		}
	}
	for _, step := range local {
		perConnection = append(perConnection, step.statement)
	}
	return perConnection, run(ctx, db, slices.Concat(s.attachments, local)...)
}

func run(ctx context.Context, db *sql.DB, steps ...step) error {
	for _, step := range steps {
		if _, err := db.ExecContext(ctx, step.statement); err != nil {
			message, _, _ := strings.Cut(err.Error(), "\n\nLINE ") // what follows quotes the statement
			return fmt.Errorf("cannot %s: %s", step.purpose, redact(message, step.hidden))
		}
	}
	return nil
}

func redact(message string, secrets []string) string {
	const shortest = 4 // hiding a shorter value, such as a number of threads, would only garble the message
	for _, secret := range secrets {
		if len(secret) >= shortest {
			message = strings.ReplaceAll(message, secret, "***")
		}
	}
	return message
}
