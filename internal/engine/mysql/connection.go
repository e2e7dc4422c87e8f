package mysql

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"time"
)

// sessionSettings make the server refuse values that it would otherwise cut or guess, and read quotes and
// backslashes in its default way, which is how weft writes them.
const sessionSettings = `SET time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION',
  autocommit = 1, default_storage_engine = InnoDB, explicit_defaults_for_timestamp = 1, group_concat_max_len = 1073741824;
SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED`

// scratchSchema holds the temporary tables of a connection that names no database.
const scratchSchema = "weft__scratch"

// clientConn is what the client library's connections can do.
type clientConn interface {
	driver.Conn
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.NamedValueChecker
	driver.SessionResetter
	driver.Validator
}

type connector struct {
	driver.Connector
	hasDatabase bool
}

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	plain, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	conn := &connection{clientConn: plain.(clientConn), server: c.Connector}
	if err := conn.prepare(ctx, c.hasDatabase); err != nil {
		return nil, errors.Join(err, plain.Close())
	}
	return conn, nil
}

// connection stops its statement on the server when the context is cancelled. The client library only hangs up,
// which the server does not notice until the statement is done.
type connection struct {
	clientConn
	server driver.Connector
	id     driver.Value
}

func (c *connection) prepare(ctx context.Context, hasDatabase bool) error {
	if _, err := c.clientConn.ExecContext(ctx, sessionSettings, nil); err != nil {
		return err
	}
	if !hasDatabase {
		// A user who may not create it can still read, and keep state.
		_, _ = c.clientConn.ExecContext(ctx, mysql{}.CreateSchema(scratchSchema)+"; USE "+scratchSchema, nil)
	}
	rows, err := c.clientConn.QueryContext(ctx, "SELECT CONNECTION_ID()", nil)
	if err != nil {
		return err
	}
	row := make([]driver.Value, 1)
	err = rows.Next(row)
	c.id = row[0]
	return errors.Join(err, rows.Close())
}

func (c *connection) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	result, err := c.clientConn.ExecContext(ctx, query, args)
	return result, c.killIfCancelled(ctx, err)
}

func (c *connection) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	rows, err := c.clientConn.QueryContext(ctx, query, args)
	return rows, c.killIfCancelled(ctx, err)
}

func (c *connection) killIfCancelled(ctx context.Context, cause error) error {
	if cause == nil || ctx.Err() == nil || c.IsValid() {
		return cause
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	killer, err := c.server.Connect(ctx)
	if err != nil {
		return errors.Join(cause, err)
	}
	_, err = killer.(driver.ExecerContext).ExecContext(ctx, fmt.Sprintf("KILL %d", c.id), nil)
	return errors.Join(cause, err, killer.Close())
}
