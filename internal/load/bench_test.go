package load_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/weftsql/weft/internal/load"
)

const benchQuery = `WITH base AS (
  SELECT id, day, amount, fee, region FROM %[1]s WHERE id > 0 AND day BETWEEN @start_date AND @end_date
), detail AS (
  SELECT id, day, amount, fee, region FROM %[2]s WHERE id > 0
), daily AS (
  SELECT day, MAX(base.amount) AS peak, COUNT(*) AS events FROM base GROUP BY day
)
SELECT
  base.id,
  base.day,
  CASE WHEN base.region = 'NORTH' THEN base.amount WHEN detail.fee > @threshold THEN detail.amount ELSE 0 END AS amount,
  @IF(@threshold > 10, base.fee %% 97, detail.fee) AS fee,
  ROW_NUMBER() OVER (PARTITION BY base.day, detail.region ORDER BY base.amount DESC, base.id) AS place,
  GREATEST(base.amount, detail.amount) - LEAST(base.amount, detail.amount) AS spread,
  ABS(base.amount - daily.peak) %% 500 AS gap,
  COALESCE(detail.region, 'NONE') AS region
FROM base
LEFT JOIN detail ON detail.id = base.id
JOIN daily ON daily.day = base.day AND daily.events > 0`

// chain makes models of which each reads the one before and one further back.
func chain(count int) files {
	project := files{"config.yaml": baseConfig + "variables: {threshold: 40}"}
	for i := range count {
		query := fmt.Sprintf(benchQuery, fmt.Sprintf("s.m%d", i), fmt.Sprintf("s.m%d", i/2))
		project[fmt.Sprintf("models/d%d/m%d.sql", i/50, i)] = fmt.Sprintf(
			"MODEL (name s.m%d, kind INCREMENTAL_BY_TIME_RANGE (time_column day), grain id, audits (not_null(columns := (id, day))));\n%s", i+1, query)
	}
	return project
}

func wide(columns int) files {
	made, read := make([]string, columns), make([]string, columns)
	for i := range made {
		made[i], read[i] = fmt.Sprintf("%d AS c%d /* number %d */", i, i, i), fmt.Sprintf("c%d::BIGINT", i)
	}
	return files{
		"models/a.sql": "MODEL (name s.a); SELECT " + strings.Join(made, ", "),
		"models/b.sql": "MODEL (name s.b); SELECT " + strings.Join(read, ", ") + " FROM s.a",
		"models/c.sql": "MODEL (name s.c); SELECT @STAR(s.a, exclude := [c1]) FROM s.a",
		"models/d.sql": "MODEL (name s.d); @UNION(s.a, s.b)",
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, c := range []struct {
		name    string
		project func() files
	}{
		{"1000 models", func() files { return chain(1000) }},
		{"10000 models", func() files { return chain(10000) }},
		{"2000 columns", func() files { return wide(2000) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			cfg := c.project().configure(b)
			models, err := load.Project(cfg, target)
			must(b, err)
			b.Run("project", func(b *testing.B) {
				for b.Loop() {
					_, err := load.Project(cfg, target)
					must(b, err)
				}
			})
			b.Run("link", func(b *testing.B) {
				for b.Loop() {
					_, err := load.Link(models)
					must(b, err)
				}
			})
		})
	}
}
