with offers as (
    select *, 0 as precedence from cash.forecast_scheduled
    union all
    select * exclude (runs, weekday, share_on_run_days), 0 from cash.forecast_cycles
    union all
    select *, list_position($model_precedence::varchar[], 'weekly') from cash.forecast_weekly
    union all
    select *, list_position($model_precedence::varchar[], 'monthly') from cash.forecast_monthly
    -- The baseline has every key, so whatever the others leave uncovered still reaches the horizon.
    union all
    select *, 100 from cash.forecast_seasonal
)

select * exclude (precedence)
from offers
qualify row_number() over (
    partition by month, parameter, direction order by precedence, forecast_method = 'planned_override' desc
) = 1
order by month, parameter, direction
