with modelled as (
    select *, list_position($model_precedence::varchar[], 'ensemble') as precedence from cash.forecast_ensemble
    union all
    select *, list_position($model_precedence::varchar[], 'weekly') from cash.forecast_weekly
    union all
    select *, list_position($model_precedence::varchar[], 'monthly') from cash.forecast_monthly
),

offers as (
    select *, 0 as precedence from cash.forecast_scheduled
    union all
    select month, parameter, direction, amount, forecast_method, 0 from cash.forecast_cycles
    union all
    select month, parameter, direction, sum(amount), 'budget', 0 from cash.forecast_budgeted group by all
    union all
    from modelled anti join cash.degraded_series using (parameter, direction)
    union all
    select seasonal.* replace ('seasonal_naive (models degraded)' as forecast_method), 98
    from cash.forecast_seasonal as seasonal
    semi join cash.degraded_series using (parameter, direction)
    union all
    select period, parameter, direction, round(amount, 2)::decimal(38, 4), 'quick_ensemble (short history)', 99
    from cash.short_predictions
    where model = 'ensemble'
    union all
    select seasonal.* replace (0 as amount, 'zero (ended)' as forecast_method), 99
    from cash.forecast_seasonal as seasonal
    semi join (from cash.forecast_series where fallback = 'ended') using (parameter, direction)
    -- The baseline has every key, so whatever the others leave uncovered still reaches the horizon.
    union all
    select *, 100 from cash.forecast_seasonal
)

select offers.* exclude (precedence), seasonal.amount as baseline_amount
from offers
join cash.forecast_seasonal as seasonal using (month, parameter, direction)
qualify row_number() over (
    partition by month, parameter, direction order by precedence, offers.forecast_method = 'planned_override' desc
) = 1
order by month, parameter, direction
