package mysql

import (
	"bufio"
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"strings"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/relation"
)

// insertBytes is the size at which an INSERT is sent, well under the smallest default of max_allowed_packet.
const insertBytes = 1 << 20

// Copy sends large INSERTs. LOAD DATA LOCAL is off by default in MySQL, and turns bad values into mere warnings.
func (d mysql) Copy(ctx context.Context, s *engine.Session, table relation.Name, columns []relation.Column, csv func(io.Writer) error) error {
	head := "INSERT INTO " + s.Engine().Quote(table) + " (" + s.Engine().ColumnList(columns) + ") VALUES "
	return s.Raw(ctx, head+"...", func(conn any) error {
		return engine.Pipe(csv, func(data io.Reader) error {
			rows := rowReader{bufio.NewReader(data), make([]engine.Family, len(columns))}
			for i, column := range columns {
				rows.families[i] = engine.ParseType(column.Type).Family
			}
			for {
				values, err := rows.values(insertBytes)
				if err != nil || values == "" {
					return err
				}
				if _, err := conn.(driver.ExecerContext).ExecContext(ctx, head+values, nil); err != nil {
					return err
				}
			}
		})
	})
}

// rowReader reads canonical CSV. Package csv cannot, as it tells neither NULL from "" nor a NULL row from a blank line.
type rowReader struct {
	*bufio.Reader
	families []engine.Family
}

// values writes rows as SQL until the text has the size, or the rows end.
func (r rowReader) values(size int) (string, error) {
	var out strings.Builder
	for out.Len() < size {
		if _, err := r.Peek(1); errors.Is(err, io.EOF) {
			break
		}
		if out.Len() > 0 {
			out.WriteByte(',')
		}
		out.WriteByte('(')
		for i, family := range r.families {
			end, next := byte(','), byte(',')
			if i == len(r.families)-1 {
				end, next = '\n', ')'
			}
			cell, err := r.cell(end)
			if err != nil {
				return "", err
			}
			out.WriteString(constant(cell, family))
			out.WriteByte(next)
		}
	}
	return out.String(), nil
}

// cell reads, with its quotes, a cell that ends in the given byte.
func (r rowReader) cell(end byte) (string, error) {
	var cell strings.Builder
	for quotes := 0; ; {
		part, err := r.ReadString(end)
		if err != nil {
			return "", err
		}
		cell.WriteString(part)
		if quotes += strings.Count(part, `"`); quotes%2 == 0 {
			return cell.String()[:cell.Len()-1], nil
		}
	}
}

func constant(cell string, family engine.Family) string {
	switch {
	case cell == "":
		return "NULL"
	case cell[0] == '"':
		cell = strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`)
	case family != engine.Text && (cell == "true" || cell == "false"):
		return cell
	case family == engine.Timestamp:
		cell, _, _ = strings.Cut(cell, "+") // the zone, which is UTC
	}
	return mysql{}.Literal(cell)
}
