with span as (
    select
        least(first_month, (select min(month) from cash.cashflow_monthly)) as first_month,
        data_from, last_actual, trained_through
    from cash.boundary
),

flows as (
    select
        month,
        sum(amount) as net_change,
        -sum(amount) filter (section = 'investments') as invested,
        -sum(amount) filter (section = 'operating' and direction = 'outflow') as outflow
    from cash.cashflow_monthly_enriched
    group by all
),

months as (
    select
        month::date as month, first_month, month <= last_actual as is_actual,
        case
            when month in (select missing.month from cash.missing_months as missing) then day(last_day(month))
            when month = first_month and month = month_of(data_from) then day(data_from) - 1
            else 0
        end as days_lacking,
        is_incomplete(month, trained_through, last_actual) as is_provisional
    from span, unnest(generate_series(first_month, last_actual + interval 12 month, interval 1 month)) as each (month)
),

-- The anchor is moved to the start of the first month by taking off the flows that came before it.
start as (
    select
        (select amount from cash.opening_cash)
            - (select coalesce(sum(amount), 0) from cash.cashflow_daily where cash_date < $opening_date::date) as cash,
        $opening_investments::decimal(38, 4) + (
            select coalesce(sum(amount), 0)
            from cash.cashflow_daily
            where cash_date < $opening_date::date and section = 'investments'
        ) as investments
    from span
),

restricted as (
    select month_of(cash_date) as month, sum(value) as value from cash.account_position_monthly where restricted group by all
),

rolled as (
    select
        month, is_actual, is_provisional,
        coalesce(flows.net_change, 0) as net_change,
        coalesce(invested, 0) as investment_amount,
        start.cash + coalesce(sum(flows.net_change) over so_far, 0) as closing_cash,
        start.investments + coalesce(sum(invested) over so_far, 0) as investments,
        sum(outflow) over (order by month rows 11 preceding) as trailing_outflow,
        if(date_diff('month', first_month, month) >= 11, 365, last_day(month) - first_month + 1)
            - sum(days_lacking) over (order by month rows 11 preceding) as dcoh_days
    from months
    left join flows using (month)
    cross join start
    window so_far as (order by month)
)

select
    month, net_change, investment_amount, closing_cash,
    -- The forecast takes no view of transfers.
    if(is_actual, (
        select coalesce(sum(change), 0) from cash.transfers_in_transit where is_in_cash and cash_date <= last_day(month)
    ), 0) as in_transit,
    closing_cash + investments as closing_balance,
    closing_balance - net_change - investment_amount as opening_balance,
    coalesce(restricted.value, 0) as restricted_cash,
    if(trailing_outflow > 0, (closing_balance - restricted_cash) * dcoh_days / trailing_outflow, null) as dcoh,
    round(trailing_outflow / dcoh_days, 2)::decimal(38, 4) as daily_outflow,
    dcoh_days, is_actual, is_provisional
from rolled
left join restricted using (month)
order by month
