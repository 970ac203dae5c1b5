with in_force as (from counterparties.watchlist_files where is_current),
lacking as (
    select list, list(part) as parts from in_force where form = 'OFAC' group by list
),
listed as (select list, try_cast(entry_id as bigint) as id from counterparties.watchlist_entries semi join lacking using (list)),
others as (
    select distinct list, part, known_on, try_cast(entry_id as bigint) as id
    from (select reading, entry_id from read_parquet($watchlist_paths))
    join in_force using (reading)
    where form = 'OFAC' and part != 'entries'
),
-- A file that was cut between two rows is well formed. But OFAC's are all in the order of the entries, and show each other's end.
orphans as (
    select list, count(distinct id) as entries, count(distinct id) filter (id > last_id) as beyond
    from others
    anti join listed using (list, id)
    join (select list, max(id) as last_id from listed group by list) using (list)
    group by list
),
places as (select *, row_number() over (partition by list order by id) as place, count(*) over (partition by list) as size from listed),
gaps as (
    select list, part, known_on, size, place, place - lag(place, 1, 0) over (partition by list, part order by place) as gap
    from others
    join places using (list, id)
    where part in ('aliases', 'addresses')
),
ends as (
    select list, part, known_on, size - max(place) as entries
    from gaps
    group by list, part, known_on, size
    having size - max(place) > greatest(2 * max(gap), 20)
)
select format('The watchlist {} lacks OFAC''s main file, so nobody is screened against it. Load that too.', list) as problem, false as blocks
from lacking
where not list_contains(parts, 'entries')
union all
select format('The watchlist {} lacks OFAC''s file of aliases, so they are missed. Load that too.', list), false
from lacking
where not list_contains(parts, 'aliases')
union all
select format(
    'The main file of the watchlist {} lacks {} that its other files have. It was cut short, or they are of '
    || 'different days. Load them all again.',
    list, counted(entries, 'name')
), beyond > 0
from orphans
union all
-- A newer main file is better used without its aliases than not at all.
select format(
    'The watchlist {} has no {} for its last {:,} entries. That file was cut short, or is older than the main one. '
    || 'Load them all again.',
    list, ends.part, entries
), ends.known_on >= main.known_on
from ends
join (from in_force where part = 'entries') as main using (list)
order by problem
