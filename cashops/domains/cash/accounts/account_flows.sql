with days as (
    select parameter, direction, cash_code, cash_date, sum(signed_amount) as amount
    from cash.categorized_transactions
    cross join cash.boundary
    where section != 'excluded' and cash_date between data_through - 500 and data_through
        and (cash_code is not null or not exists (from cash.accounts))
    group by all
),

recurring as (
    select parameter, direction, cash_code, cash_date, sum(flows.amount) as recurring
    from cash.recurring_flows as flows
    semi join (from cash.recurring_payments where state not in ('stopped', 'ignored')) using (recurring_id)
    join cash.recurring_days as due on due.recurring_id = flows.recurring_id and paid_on = cash_date
    group by all
),

-- Age is in whole months from the end of its own ledger, so that no account gains from paying late in the month.
aged as (
    select days.*, date_sub('month', cash_date, if(is_behind, last_date, data_through)) as age
    from days
    cross join cash.boundary
    left join cash.accounts using (cash_code)
    left join cash.entity_ledgers using (entity)
)

select
    parameter, direction, cash_code, cash_date, amount - coalesce(recurring, 0) as other_amount,
    abs(amount) * 0.5 ** (age / 3) as weight, abs(other_amount) * 0.5 ** (age / 3) as other_weight
from aged
anti join cash.one_off_flows using (parameter, direction, cash_date)
left join recurring using (parameter, direction, cash_code, cash_date)
where amount != 0 and age < 13
