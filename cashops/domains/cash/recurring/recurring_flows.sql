with paid as (
    select recurring_id, payee_key, gl_account, paid_on from cash.recurring_days where paid_on is not null
),

-- A line with a method or a schedule of its own is left to that.
modelled as (
    select parameter
    from cash.parameters
    anti join cash.forecast_schedules using (parameter)
    where section = 'operating' and forecast = 'auto'
),

on_those_days as materialized (
    select cash_date, gl_account, counterparty, description, parameter, direction, signed_amount
    from cash.categorized_transactions as entries
    semi join paid on paid_on = cash_date and paid.gl_account is not distinct from entries.gl_account
    semi join modelled using (parameter)
    where direction = 'outflow' and not is_reversal
)

select recurring_id, cash_date, parameter, direction, greatest(sum(signed_amount), min(days.paid)) as amount
from (select *, payee_key(counterparty, description) as payee_key from on_those_days) as entries
join cash.recurring_days as days
    on paid_on = cash_date and days.payee_key = entries.payee_key and days.gl_account is not distinct from entries.gl_account
group by recurring_id, cash_date, parameter, direction
order by recurring_id, cash_date, parameter
