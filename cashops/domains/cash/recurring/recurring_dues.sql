with going as (
    select days.*, parameter, last_paid_on, (select min(cash_date) from cash.days_ahead) as first_day
    from cash.recurring_days as days
    join cash.recurring_payments using (recurring_id)
    semi join (from cash.forecast_series where direction = 'outflow') using (parameter)
    where state in ('as_usual', 'changed', 'missing') and days.amount is not null
)

select
    recurring_id, parameter, 'outflow' as direction, cash_code, due_date, amount,
    case
        when paid_on is not null then null
        when due_date > data_through then due_date
        -- One that a later payment has passed over, or that is over a month late, is not going to be made.
        when due_date > last_paid_on and data_through - due_date <= 31 then first_day
    end as expected_on
from going
cross join cash.boundary
where due_date >= last_actual - 31
order by recurring_id, due_date
