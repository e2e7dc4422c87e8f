package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/relation"
)

type postgres struct {
	engine.Standard
	database  string
	typeNames sync.Map // by the call of format_type that gave them
}

// Qualify leaves out the database, which cannot stand before the name of a schema alone.
func (d *postgres) Qualify(name relation.Name) relation.Name {
	if name.Catalog == d.database {
		name.Catalog = ""
	}
	return name
}

// Classify goes by the codes in appendix A of PostgreSQL's manual.
func (*postgres) Classify(err error) engine.Fault {
	fault, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		if errors.Is(err, pgconn.ErrConnClosed) {
			return engine.Disconnected
		}
		return engine.OtherFault
	}
	switch code := fault.Code; {
	case code == "40001", code == "40P01", code == "55P03": // serialisation, deadlock, lock not available
		return engine.Conflict
	case code == "23505" && fault.SchemaName == "pg_catalog", code == "XX000" && strings.HasPrefix(fault.Message, "tuple concurrently"):
		return engine.Conflict // the same DDL in two sessions
	case strings.HasPrefix(code, "08") && code != "08P01", code == "57P01", code == "57P02", code == "57P03", code == "53300":
		return engine.Disconnected // also a server that stops, starts or is full
	case code == "42P01" && fault.Routine != "errorMissingRTE", code == "3F000":
		return engine.Missing
	case code == "2BP01":
		return engine.InUse
	case strings.HasPrefix(code, "22"), code == "42846":
		return engine.BadValue
	}
	return engine.OtherFault
}

// Elaborate adds the detail, which names the dependants of a view, or the key at fault.
func (*postgres) Elaborate(err error) error {
	if fault, ok := errors.AsType[*pgconn.PgError](err); ok && fault.Detail != "" {
		return fmt.Errorf("%w: %s", err, fault.Detail)
	}
	return err
}

func raw(ctx context.Context, s *engine.Session, statement string, do func(*pgconn.PgConn) error) error {
	return s.Raw(ctx, statement, func(conn any) error { return do(conn.(*stdlib.Conn).Conn().PgConn()) })
}

func (d *postgres) Describe(ctx context.Context, s *engine.Session, query string) ([]relation.Column, error) {
	var described *pgconn.StatementDescription
	err := raw(ctx, s, "DESCRIBE "+query, func(conn *pgconn.PgConn) (err error) {
		described, err = conn.Prepare(ctx, "", query, nil)
		return err
	})
	if err != nil {
		return nil, err
	}
	return d.columns(ctx, s, described.Fields)
}

// columns names the types of a result's fields, asking the server only for those that it has not named before.
func (d *postgres) columns(ctx context.Context, s *engine.Session, fields []pgconn.FieldDescription) ([]relation.Column, error) {
	columns := make([]relation.Column, len(fields))
	var calls []string
	var targets []any
	for i, field := range fields {
		columns[i].Name = field.Name
		call := fmt.Sprintf("format_type(%d, %d)", field.DataTypeOID, field.TypeModifier)
		if name, ok := d.typeNames.Load(call); ok {
			columns[i].Type = name.(string)
		} else {
			calls, targets = append(calls, call), append(targets, &columns[i].Type)
		}
	}
	if len(calls) == 0 {
		return columns, nil
	}
	err := s.Query(ctx, "SELECT "+strings.Join(calls, ", "), nil, func(scan func(...any) error) error { return scan(targets...) })
	if err != nil {
		return nil, err
	}
	for i, call := range calls {
		d.typeNames.Store(call, *targets[i].(*string))
	}
	return columns, nil
}

// Fetch uses the protocol in which the server sends text. Of several statements, the last gives the result.
func (d *postgres) Fetch(ctx context.Context, s *engine.Session, statement string, rows *engine.Rows) error {
	var fields []pgconn.FieldDescription
	err := raw(ctx, s, statement, func(conn *pgconn.PgConn) error {
		results := conn.Exec(ctx, statement)
		for results.NextResult() {
			result := results.ResultReader()
			fields, rows.Cells, rows.More = append(fields[:0], result.FieldDescriptions()...), nil, false
			for !rows.More && result.NextRow() {
				rows.Add(cells(fields, result.Values()))
			}
			if _, err := result.Close(); err != nil {
				break // closing the results reports it
			}
		}
		return results.Close()
	})
	if err == nil {
		rows.Columns, err = d.columns(ctx, s, fields)
	}
	return err
}

func cells(fields []pgconn.FieldDescription, values [][]byte) []*string {
	texts := make([]*string, len(values))
	for i, value := range values {
		switch {
		case value == nil:
		case fields[i].DataTypeOID == pgtype.BoolOID: // sent as t or f
			texts[i] = new(fmt.Sprint(value[0] == 't'))
		default:
			texts[i] = new(string(value))
		}
	}
	return texts
}

func (*postgres) Copy(ctx context.Context, s *engine.Session, table relation.Name, columns []relation.Column, csv func(io.Writer) error) error {
	statement := "COPY " + s.Engine().Quote(table) + " (" + s.Engine().ColumnList(columns) + ") FROM STDIN (FORMAT csv)"
	return raw(ctx, s, statement, func(conn *pgconn.PgConn) error {
		return engine.Pipe(csv, func(data io.Reader) error {
			_, err := conn.CopyFrom(ctx, data, statement)
			return err
		})
	})
}

func (d *postgres) DropEmptySchema(ctx context.Context, s *engine.Session, schema relation.Name) error {
	if schema.Schema == "public" {
		return nil // it came with the database
	}
	// DROP SCHEMA locks all that is in it before it refuses, and a large schema has more than the server has locks.
	used := false
	query := "SELECT true FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = relnamespace WHERE nspname = ? LIMIT 1"
	err := s.Query(ctx, query, []any{schema.Schema}, func(scan func(...any) error) error { return scan(&used) })
	if err != nil || used {
		return err
	}
	return d.Standard.DropEmptySchema(ctx, s, schema)
}
