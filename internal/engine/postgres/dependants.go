package postgres

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/relation"
)

// savedView is all that is needed to make a view again, since PostgreSQL cannot drop or retype a column under one.
type savedView struct {
	name       relation.Name
	what       engine.RelationType
	definition string
	target     relation.Name // if it selects all of one relation
	nulls      string        // a select list with its columns' names and types
	trimmings  []string      // statements for its owner, options, grants, comments and indexes
	root       bool          // it was asked for, and does not merely depend on one that was
}

// savedViewsQuery finds the views among some relations, and all the views that depend on them, each after those that
// it reads.
const savedViewsQuery = `WITH RECURSIVE reach (id, depth) AS (
  SELECT to_regclass(name)::oid, 0 FROM unnest(ARRAY[%s]) AS name
  UNION
  SELECT ev_class, depth + 1 FROM reach
  JOIN pg_depend ON refclassid = 'pg_class'::regclass AND refobjid = id AND classid = 'pg_rewrite'::regclass
  JOIN pg_rewrite AS rule ON rule.oid = objid AND ev_class <> id AND ev_type = '1'
), found AS (
  SELECT id, min(depth) = 0 AS root, max(depth) AS depth, nspname, relname, relowner, relacl, reloptions,
    format('%%I.%%I', nspname, relname) AS name, ` + relationType + ` AS what
  FROM reach JOIN pg_class AS c ON c.oid = id JOIN pg_namespace AS n ON n.oid = relnamespace
  WHERE relkind IN ('v', 'm') GROUP BY id, c.oid, n.oid
)
SELECT nspname, relname, what, root, pg_get_viewdef(id), coalesce(source_schema, ''), coalesce(source, ''),
  (SELECT coalesce(string_agg(format('NULL::%%s AS %%I', format_type(atttypid, atttypmod), attname), ', ' ORDER BY attnum), '')
   FROM pg_attribute WHERE attrelid = id AND attnum > 0),
  to_json(ARRAY(
    SELECT format('ALTER %%s %%s OWNER TO %%s', what, name, relowner::regrole) WHERE pg_get_userbyid(relowner) <> current_user
    UNION ALL SELECT format('ALTER %%s %%s SET (%%s)', what, name, option) FROM unnest(reloptions) AS option
    UNION ALL SELECT format('GRANT %%s %%s ON %%s TO %%s %%s', privilege_type, columns, name,
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END, CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END)
      FROM (SELECT '', relacl UNION ALL SELECT format('(%%I)', attname), attacl FROM pg_attribute WHERE attrelid = id) AS acls (columns, acl),
        aclexplode(acl) WHERE grantee <> relowner
    UNION ALL SELECT CASE objsubid WHEN 0 THEN format('COMMENT ON %%s %%s IS %%L', what, name, description)
        ELSE format('COMMENT ON COLUMN %%s.%%I IS %%L', name, attname, description) END
      FROM pg_description LEFT JOIN pg_attribute ON attrelid = objoid AND attnum = objsubid
      WHERE objoid = id AND classoid = 'pg_class'::regclass
    UNION ALL SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = id))
FROM found LEFT JOIN LATERAL (
  SELECT n.nspname, c.relname FROM pg_rewrite AS rule
  JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = rule.oid AND refclassid = 'pg_class'::regclass AND refobjid <> id
  JOIN pg_class AS c ON c.oid = refobjid JOIN pg_namespace AS n ON n.oid = c.relnamespace
  WHERE ev_class = id LIMIT 1
) AS read (source_schema, source) ON true
ORDER BY depth, name`

func saveViews(ctx context.Context, s *engine.Session, roots ...relation.Name) (views []savedView, err error) {
	if len(roots) == 0 {
		return nil, nil
	}
	err = s.Query(ctx, fmt.Sprintf(savedViewsQuery, nameList(s.Engine(), roots)), nil, func(scan func(...any) error) error {
		var v savedView
		var trimmings []byte
		err := scan(&v.name.Schema, &v.name.Table, &v.what, &v.root, &v.definition, &v.target.Schema, &v.target.Table, &v.nulls, &trimmings)
		if err != nil {
			return err
		}
		if v.definition = strings.TrimSuffix(v.definition, ";"); !strings.HasSuffix(v.definition, " "+engine.TargetAlias) {
			v.target = relation.Name{}
		}
		err = json.Unmarshal(trimmings, &v.trimmings)
		views = append(views, v)
		return err
	})
	return views, err
}

// nameList writes names as the strings that to_regclass takes.
func nameList(e *engine.Engine, names []relation.Name) string {
	literals := make([]string, len(names))
	for i, name := range names {
		literals[i] = e.Literal(e.Quote(name))
	}
	return strings.Join(literals, ", ")
}

// refuseForeign names the views that would have to be dropped and are not ours to drop.
func refuseForeign(views []savedView, changed []relation.Name, ours func(relation.Name) bool) error {
	var foreign []relation.Name
	for _, view := range views {
		if !view.root && (ours == nil || !ours(view.name)) {
			foreign = append(foreign, view.name)
		}
	}
	if len(foreign) == 0 {
		return nil
	}
	list := func(names []relation.Name) string { return strings.Trim(fmt.Sprint(names), "[]") }
	return fmt.Errorf("cannot drop or retype columns of %s, because views that weft did not make depend on them: %s; "+
		"drop those views, and create them again afterwards", list(changed), list(foreign))
}

func dropViews(e *engine.Engine, views []savedView) (statements []string) {
	for _, view := range slices.Backward(views) {
		statements = append(statements, "DROP "+string(view.what)+" "+e.Quote(view.name))
	}
	return statements
}

// restore makes a view again. If its query no longer holds, as it read a column that is gone, it becomes what it
// would be on an engine that binds late: a view that is still there, with its grants, and fails when it is read.
func (v savedView) restore(e *engine.Engine) []string {
	name := e.Quote(v.name)
	create := e.Point(v.name, v.target)
	if v.target.IsZero() {
		failure := e.Literal(v.name.String() + " reads a column that was dropped or retyped")
		broken := "SELECT " + v.nulls + " WHERE " + failure + "::text::boolean"
		if v.what == engine.MaterializedView {
			broken = "SELECT " + v.nulls + " WITH NO DATA"
		}
		head := "CREATE " + string(v.what) + " " + name + " AS "
		create = attempt(e, head+v.definition, "syntax_error_or_access_rule_violation", "EXECUTE "+e.Literal(head+broken))
	}
	statements := []string{create}
	for _, trimming := range v.trimmings {
		statements = append(statements, attempt(e, trimming, "undefined_column", "NULL"))
	}
	return statements
}

// attempt runs a statement, and does something else if it fails for the reason given.
func attempt(e *engine.Engine, statement, reason, otherwise string) string {
	return "DO " + e.Literal("BEGIN EXECUTE "+e.Literal(statement)+"; EXCEPTION WHEN "+reason+" THEN "+otherwise+"; END")
}

func (*postgres) Reshape(ctx context.Context, s *engine.Session, change engine.Reshaping) error {
	e := s.Engine()
	views, err := saveViews(ctx, s, change.Name)
	if err != nil {
		return err
	}
	views = slices.DeleteFunc(views, func(view savedView) bool { return view.root })
	var before, after []string
	if change.OnlyAdds {
		views = slices.DeleteFunc(views, func(view savedView) bool {
			return view.target.IsZero() || change.Ours == nil || !change.Ours(view.name)
		})
	} else {
		if err := refuseForeign(views, []relation.Name{change.Name}, change.Ours); err != nil {
			return err
		}
		before = dropViews(e, views)
	}
	for _, view := range views {
		after = append(after, view.restore(e)...)
	}
	// A script is one transaction, also where none is open.
	return s.Script(ctx, slices.Concat(lock(e, append(namesOf(views), change.Name)), before, change.Statements, after)...)
}

func namesOf(views []savedView) []relation.Name {
	names := make([]relation.Name, len(views))
	for i, view := range views {
		names[i] = view.name
	}
	return names
}
