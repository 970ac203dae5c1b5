with sides as (
    select cash_date::varchar as period, amount as whole, 0 as accounts from cash.forecast_daily
    union all
    select cash_date::varchar, 0, amount from cash.account_forecast where week is not null
    union all
    select strftime(month, '%Y-%m'), amount - actual_so_far, 0 from cash.cashflow_forecast
    union all
    select strftime(last_actual, '%Y-%m'), amount, 0 from cash.forecast_unloaded, cash.boundary
    union all
    select strftime(cash_date, '%Y-%m'), 0, amount from cash.account_forecast, cash.boundary
    -- What was in transit is part of the whole already.
    where kind != 'transfer' or cash_date > last_day(last_actual)
)

select format('The forecast for {} is {}, but its bank accounts come to {}.', period, shown(sum(whole)), shown(sum(accounts))) as problem
from sides
group by period
having sum(whole) != sum(accounts)
order by period
