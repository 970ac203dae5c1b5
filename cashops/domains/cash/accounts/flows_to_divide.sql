-- All that is forecast apart from supplier bills: by day, and outside the thirteen weeks at each month's end.
with weeks as (
    select max(cash_date) as last_of_the_weeks from cash.days_ahead
),

flows as (
    select parameter, direction, cash_date, amount from cash.forecast_daily
    union all
    select parameter, direction, last_day(month), amount - actual_so_far from cash.cashflow_forecast
    union all
    select parameter, direction, last_day(cash_date), -amount from cash.forecast_daily
    union all
    select parameter, 'outflow', if(cash_date <= last_of_the_weeks, cash_date, last_day(cash_date)), -bills
    from cash.forecast_bills, weeks
    union all
    select parameter, direction, last_day(last_actual), amount from cash.forecast_unloaded, cash.boundary where cash_code is null
)

select parameter, direction, month_of(cash_date) as month, cash_date, (sum(amount) * 10000)::bigint as units
from flows
group by all
having units != 0
order by all
