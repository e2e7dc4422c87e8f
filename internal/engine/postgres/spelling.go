package postgres

import (
	"strconv"
	"strings"

	"github.com/weftsql/weft/internal/engine"
)

func (*postgres) Placeholders(statement string) string {
	var out strings.Builder
	var quote byte
	count := 0
	for _, c := range []byte(statement) {
		switch {
		case c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote == 0 && c == '?':
			count++
			out.WriteString("$" + strconv.Itoa(count))
			continue
		}
		out.WriteByte(c)
	}
	return out.String()
}

func (*postgres) Type(name string) string {
	if name == "DOUBLE" {
		return "DOUBLE PRECISION"
	}
	return name
}

// Same compares arrays, in which NULLs are equal. A join on IS NOT DISTINCT FROM would compare every pair of rows.
func (*postgres) Same(a, b string) string { return "(ARRAY[" + a + "] = ARRAY[" + b + "])" }

// Exact falls back on text, since json and some other types have no equality.
func (d *postgres) Exact(value string, of engine.Type) string {
	if of.Family == engine.OtherFamily {
		return d.Cast(value, "TEXT")
	}
	return value
}

func (d *postgres) ParseTime(value, format string) (string, error) {
	pattern, err := engine.TimeCodes{
		Codes: map[byte]string{
			'Y': "YYYY", 'y': "YY", 'm': "MM", 'd': "DD", 'e': "DD", 'j': "DDD", 'b': "Mon", 'B': "FMMonth", 'a': "Dy",
			'A': "FMDay", 'H': "HH24", 'I': "HH12", 'p': "AM", 'M': "MI", 'S': "SS", 'f': "US", 'z': "TZHTZM",
			'F': "YYYY-MM-DD", 'T': "HH24:MI:SS", 'R': "HH24:MI", 'D': "MM/DD/YY",
		},
		Literal: func(text string) string { return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"` },
	}.Translate(format)
	return "to_timestamp(" + value + ", " + d.Literal(pattern) + ")", err
}

func (*postgres) Begin() string { return "BEGIN ISOLATION LEVEL READ COMMITTED" }

func (*postgres) ListSchemas(list string) string {
	return "SELECT '', nspname FROM pg_namespace WHERE nspname IN (" + list + ")"
}

func (*postgres) ListRelations(list string) string {
	return "SELECT '', nspname, relname, " + relationType + " FROM pg_class JOIN pg_namespace AS n ON n.oid = relnamespace" +
		" WHERE nspname IN (" + list + ") AND relkind IN ('r', 'p', 'f', 'v', 'm')"
}

// relationType is the engine.RelationType of a row of pg_class.
const relationType = "CASE relkind WHEN 'v' THEN 'VIEW' WHEN 'm' THEN 'MATERIALIZED VIEW' ELSE 'TABLE' END"

// CreateSchema takes a lock, because IF NOT EXISTS does not see a schema that is yet to be committed.
func (d *postgres) CreateSchema(schema string) string {
	return "SELECT pg_advisory_xact_lock(hashtext('weft schemas')); " + d.Standard.CreateSchema(schema)
}

func (*postgres) Temporary(name string) string { return "pg_temp." + name }
