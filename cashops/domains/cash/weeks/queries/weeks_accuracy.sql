-- The mean error of each week's net flow, and of the balance at its end, over the backtests that saw it whole.
with weeks as (
    select origin, week, sum(forecast - actual) as error, sum(last_year - actual) as last_years
    from cash.weeks_backtest
    group by all
    having count(*) = 7
),

running as (
    select *, sum(error) over so_far as drift, sum(last_years) over so_far as last_years_drift
    from weeks
    window so_far as (partition by origin order by week)
)

select
    week, count(*) as backtests,
    avg(abs(error))::decimal(38, 2) as flow_error, avg(abs(last_years))::decimal(38, 2) as last_years_flow_error,
    avg(abs(drift))::decimal(38, 2) as balance_error, avg(abs(last_years_drift))::decimal(38, 2) as last_years_balance_error
from running
group by week
order by week
