-- Orders, one row each.
-- Second line.
model ( -- at the opening
  name shop.orders, -- the name
  /* why full */
  kind full, audits (not_null(columns := (id)), -- first
  unique_values(columns := (id)))
); -- after the header
create index i -- inside a command
  on t (a);
JINJA_STATEMENT_BEGIN;
{{ log('it"s') }} -- kept as it is
JINJA_END;
-- before the query
with -- about a
a as (select 1 -- one
), /* about a, too */
b as (
  -- inside b
  select 2
  -- the end of b
)
select -- at select
  id, -- the key
  -- the amount
  price * /* inside */ 2 as amount, /* x */ /* y */ -- z
  a and b -- both
  , case when a then 1 -- first
    -- otherwise
    else 2 end as c, coalesce(a, -- prefer a
  b) as d, sum(amount_of_the_order) over (partition by customer_id, region order by order_date rows unbounded preceding) as running
-- the source
from a -- main
join b on a.id = b.id -- by id
  -- and recent
  and b.d > 1, c
where x -- one
  and (y or -- two
  z)
-- between the two
union all
select 1 order by 1 -- sorted
limit 5; -- the end
-- the very end
