package engine

import (
	"context"
	"io"
	"strings"

	"github.com/weftsql/weft/internal/relation"
)

// Driver is all in which one engine differs from another. It embeds Standard, and overrides what does not fit.
// In a rehearsal its queries return no rows, and Describe, Fetch and DropEmptySchema are not called.
type Driver interface {
	Spelling

	// Classify sorts the errors of the engine and of its client library.
	Classify(err error) Fault
	// Elaborate adds to an error what the client library leaves out of its message.
	Elaborate(err error) error
	// Describe gives the columns of a query without running it.
	Describe(ctx context.Context, s *Session, query string) ([]relation.Column, error)
	// Fetch runs any statement and adds its result to rows, as text, until they are full.
	Fetch(ctx context.Context, s *Session, statement string, rows *Rows) error
	// Copy appends canonical CSV to a table.
	Copy(ctx context.Context, s *Session, table relation.Name, columns []relation.Column, csv func(io.Writer) error) error
	// DropEmptySchema drops a schema unless anything at all is in it.
	DropEmptySchema(ctx context.Context, s *Session, schema relation.Name) error
	// Switch replaces and drops views, with the promises of Session.Switch.
	Switch(ctx context.Context, s *Session, views []View, drop []relation.Name, ours func(relation.Name) bool) error
	// Reshape runs statements that change the columns of a relation, with the promises of Session.Reshape.
	Reshape(ctx context.Context, s *Session, change Reshaping) error
}

// Spelling writes the statements and expressions that engines spell differently.
// Arguments of type string are SQL, already quoted, unless they are called name or text.
type Spelling interface {
	// Identifier quotes one part of a name.
	Identifier(name string) string
	// Literal quotes a string.
	Literal(text string) string
	// Qualify completes a name so that the engine cannot mistake it.
	Qualify(name relation.Name) relation.Name
	// Placeholders turns the question marks of a statement with arguments into the engine's own marks.
	Placeholders(statement string) string

	// Type spells a type that is given by its name in DuckDB.
	Type(name string) string
	// Cast converts a value, at the latest when it is stored in a column of that type.
	Cast(value, to string) string
	// Same compares two values of one type, with NULL equal to NULL, in a way that the engine can join on.
	Same(a, b string) string
	// Index is for engines that would compare every pair of rows in a join. It gives a source in place of the one
	// with that alias and key, and a condition by which the rows whose key may equal the probe are found fast.
	Index(source, alias string, key, probe []string) (indexed, condition string)
	// Exact gives a value that is equal only where the original is the very same. The type may be unknown.
	Exact(value string, of Type) string
	// ParseTime reads a text or number as a timestamp, by a format in strftime's codes.
	ParseTime(value, format string) (string, error)

	// Begin starts a transaction at the level read committed, or a stricter one.
	Begin() string
	// ListSchemas selects the catalog and name of the schemas whose names are in a list.
	ListSchemas(list string) string
	// ListRelations selects the catalog, schema, name and RelationType of all that is in those schemas.
	ListRelations(list string) string
	// CreateSchema makes a schema, even if another process does so at the same moment.
	CreateSchema(schema string) string
	// Replace makes a relation in place of any that has the name. The body is a list of columns, or AS and a query.
	Replace(what RelationType, target, body string) []string
	// Temporary names a table that only this session sees.
	Temporary(name string) string
	// DropTemporary drops a temporary table, if it exists, without ending the transaction.
	DropTemporary(table string) string
	// DeleteJoined deletes those rows of a table, called target, that match a row of another source, called source.
	DeleteJoined(table, source, match string) string
	// UpdateJoined sets a column in those rows.
	UpdateJoined(table, source, match, column, value string) string
	// Retype converts a column.
	Retype(table, column, to string) string
	// Comment describes a relation, unless text is empty, and some of its columns.
	Comment(what RelationType, target, text string, columns []ColumnComment) []string
	// Grant gives a privilege on a relation. It is empty where the engine has no privileges.
	Grant(privilege, target, name string) string
}

// Fault is a class of errors.
type Fault int

// The classes of errors that callers tell apart.
const (
	OtherFault   Fault = iota
	Disconnected       // the connection was lost, or could not be made
	Conflict           // another transaction was in the way, and this one was rolled back
	Missing            // no such table or schema
	InUse              // other objects depend on the one to be dropped
	BadValue           // a value does not convert to a type
)

// Standard is the Spelling of standard SQL, as far as there is one.
type Standard struct{}

// Elaborate has nothing to add.
func (Standard) Elaborate(err error) error { return err }

// Identifier puts a name in double quotes.
func (Standard) Identifier(name string) string {
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// Literal puts text in single quotes.
func (Standard) Literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// Qualify leaves the name as it is.
func (Standard) Qualify(name relation.Name) relation.Name { return name }

// Placeholders leaves question marks as they are.
func (Standard) Placeholders(statement string) string { return statement }

// Type leaves the name as it is.
func (Standard) Type(name string) string { return name }

// Cast is CAST.
func (Standard) Cast(value, to string) string { return "CAST(" + value + " AS " + to + ")" }

// Same is IS NOT DISTINCT FROM.
func (Standard) Same(a, b string) string { return "(" + a + " IS NOT DISTINCT FROM " + b + ")" }

// Index does nothing, and gives no condition.
func (Standard) Index(source, _ string, _, _ []string) (indexed, condition string) { return source, "" }

// Exact is the value itself.
func (Standard) Exact(value string, _ Type) string { return value }

// Begin is BEGIN.
func (Standard) Begin() string { return "BEGIN" }

// CreateSchema is CREATE SCHEMA IF NOT EXISTS.
func (Standard) CreateSchema(schema string) string { return "CREATE SCHEMA IF NOT EXISTS " + schema }

// Replace is DROP and CREATE.
func (Standard) Replace(what RelationType, target, body string) []string {
	return []string{DropStatement(what, target), "CREATE " + string(what) + " " + target + " " + body}
}

// DropTemporary is DROP TABLE.
func (Standard) DropTemporary(table string) string { return DropStatement(Table, table) }

// DeleteJoined is DELETE with USING.
func (Standard) DeleteJoined(table, source, match string) string {
	return "DELETE FROM " + table + " AS target USING " + source + " AS source WHERE " + match
}

// UpdateJoined is UPDATE with FROM.
func (Standard) UpdateJoined(table, source, match, column, value string) string {
	return "UPDATE " + table + " AS target SET " + column + " = " + value + " FROM " + source + " AS source WHERE " + match
}

// Retype is ALTER COLUMN with a cast.
func (d Standard) Retype(table, column, to string) string {
	return "ALTER TABLE " + table + " ALTER COLUMN " + column + " TYPE " + to + " USING " + d.Cast(column, to)
}

// Comment is COMMENT ON.
func (d Standard) Comment(what RelationType, target, text string, columns []ColumnComment) []string {
	var statements []string
	if text != "" {
		statements = append(statements, "COMMENT ON "+string(what)+" "+target+" IS "+d.Literal(text))
	}
	for _, column := range columns {
		statements = append(statements, "COMMENT ON COLUMN "+target+"."+d.Identifier(column.Name)+" IS "+d.Literal(column.Text))
	}
	return statements
}

// Grant is GRANT.
func (d Standard) Grant(privilege, target, name string) string {
	if strings.EqualFold(name, "public") {
		name = "public" // the one spelling that means everybody when it is quoted
	}
	return "GRANT " + privilege + " ON " + target + " TO " + d.Identifier(name)
}
