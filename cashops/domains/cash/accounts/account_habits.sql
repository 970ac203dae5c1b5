-- On which days of the week, from 0, and of the month, from 7, each account has moved each series' money.
select parameter, direction, cash_code, slot, sum(other_weight order by cash_date) as weight
from (select *, unnest([isodow(cash_date) - 1, day(cash_date) + 6]) as slot from cash.account_flows)
where (parameter, direction) in (
    select (parameter, direction) from cash.account_shares group by parameter, direction having count(*) > 1
)
group by all
order by all
