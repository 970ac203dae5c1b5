{% import "entity_lines" as lines -%}
with as_made as (
    select forecasts_as_made.* from cash.forecasts_as_made cross join cash.boundary where month <= last_actual
),

months_forecast as (
    select distinct month, forecast_made_on from as_made
),

-- What was forecast and did not happen is a variance too, and so is what happened and was not forecast.
actuals as (
    select
        month, parameter, direction, coalesce(monthly.amount, 0) as amount, true as is_actual,
        if(months_forecast.month is null, null, coalesce(expected.amount, 0)) as forecast_amount,
        months_forecast.forecast_made_on
    from cash.cashflow_monthly as monthly
    full join (from as_made where amount != 0) as expected using (month, parameter, direction)
    left join months_forecast using (month)
),

-- A series that is not forecast, or is new, still counts for what it has done in the open month.
ahead as (
    select month, parameter, direction, amount, forecast_method from cash.cashflow_forecast
    union all
    select month_of(cash_date), parameter, direction, sum(amount), 'actual so far'
    from cash.cashflow_daily
    anti join cash.forecast_series using (parameter, direction)
    cross join cash.boundary
    where cash_date between month_of(data_through) and data_through
        and month_of(cash_date) between last_actual + 1 and last_actual + interval 12 month
    group by all
    union all by name
    select
        (last_actual + interval 1 month)::date as month, section as own_section, direction, sum(amount) as amount,
        {{ lines.of_unloaded("section") }} as parameter,
        'provisional month' as forecast_method
    from cash.forecast_unloaded
    join cash.parameters using (parameter)
    cross join cash.boundary
    group by all
)

select
    series.* exclude (own_section),
    -- A parameter that was forecast may since have been renamed or excluded.
    coalesce(own_section, nullif(parameters.section, 'excluded'), 'operating') as section,
    amount - forecast_amount as variance,
    is_incomplete(month, trained_through, last_actual) as is_provisional
from (from actuals union all by name select *, false as is_actual from ahead) as series
left join cash.parameters using (parameter)
cross join cash.boundary
order by month, parameter, direction
