-- What the rules put on an account of its own, on the day on which the forecast has it.
with weeks as (
    select min(cash_date) as first_day, max(cash_date) as last_of_the_weeks from cash.days_ahead
),

told as (
    select payments.parameter, direction, expected_on as due_date, cash_code, payments.amount
    from cash.scheduled_payments as payments
    join cash.forecast_schedules using (schedule_id)
    where expected_on is not null and cash_code is not null
    union all
    select parameter, direction, if(expected_on = due_date, due_date, (
        select min(cash_date) from cash.forecast_timing as timing
        where timing.parameter = dues.parameter and recurring != 0 and cash_date >= expected_on
    )), cash_code, amount
    from cash.recurring_dues as dues
    semi join cash.main_accounts using (cash_code)
    where expected_on is not null
    union all
    select parameter, if(amount > 0, 'outflow', 'inflow'), last_day(month), main_code, amount
    from cash.overrides
    join (select entity, arg_min(cash_code, place) as main_code from cash.main_accounts group by all) using (entity)
    where type = 'OVERRIDE_MONTH'
)

select
    parameter, direction,
    case
        when due_date between first_day and last_of_the_weeks then due_date
        -- What is overdue is expected at once.
        when due_date < first_day and due_date >= month_of(first_day) then (
            select min(cash_date) from cash.forecast_daily as daily
            where (daily.parameter, daily.direction) = (told.parameter, told.direction)
        )
        else last_day(due_date)
    end as cash_date,
    cash_code, abs(amount)::double * 10000 as units
from told, weeks, cash.boundary
where due_date > data_through or due_date >= month_of(first_day)
order by all
