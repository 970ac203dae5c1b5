with months_held as (
    select distinct file_id, month_of(cash_date) as month from cash.parsed_transactions
),

-- One stray date can stretch an export's range over years.
emptied as (
    select replaced_by_id as file_id, count(*) as dropped, min(cash_date) as first_date, max(cash_date) as last_date
    from cash.replaced_rows
    anti join months_held on months_held.file_id = replaced_by_id and months_held.month = month_of(cash_date)
    where reason = 'dropped' and kind = 'transaction'
    group by all
),

-- Ids that start again in each export look like changes, and would wipe out the earlier export.
reused as (
    select replaced_by_id as file_id, count(*) as moved, min(replaced_rows.source_file) as earlier
    from cash.replaced_rows
    join cash.parsed_transactions as later
        on (later.file_id, later.unique_id) = (replaced_by_id, replaced_rows.unique_id)
    where reason = 'changed' and later.cash_date != replaced_rows.cash_date and later.amount != replaced_rows.amount
    group by all
)

select format(
    '{} replaces its whole date range, and would remove {} from {} to {}, in months where it has none. '
    || 'Look for a mistyped date in it, then `cashops retract` it and drop it again.',
    source_file, counted(dropped, 'row'), first_date, last_date
) as problem, true as blocks
from emptied
join cash.files using (file_id)
where dropped > loaded_rows
union all
select format(
    '{} replaced {} of {} with rows of another date and amount. If ids repeat between exports, give each source '
    || 'its own `ledger` in rules/feeds.yaml, or `ignore` the id column.',
    source_file, counted(moved, 'row'), earlier
), false
from reused
join cash.files using (file_id)
where moved * 2 > loaded_rows
order by problem
