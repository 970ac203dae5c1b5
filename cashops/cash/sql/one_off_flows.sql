with by_id as (
    select one_off_id, cash_date, entry.parameter, direction, sum(signed_amount) as amount
    from cash.categorized_transactions as entry
    cross join unnest(list_distinct([entry.unique_id, entry.transaction_id])) as named (id)
    join cash.one_offs on one_offs.unique_id = named.id and coalesce(one_offs.ledger, entry.ledger) = entry.ledger
    where section != 'excluded'
        and (entry.unique_id in (select unique_id from cash.one_offs)
            or entry.transaction_id in (select unique_id from cash.one_offs))
    group by all
)

from by_id
union all
select one_off_id, cash_date, parameter, direction, coalesce(one_offs.amount, daily.amount)
from cash.one_offs
join cash.cashflow_daily as daily using (parameter)
where cash_date = one_offs.date
    and (one_offs.amount is null or direction = if(one_offs.amount < 0, 'outflow', 'inflow'))
