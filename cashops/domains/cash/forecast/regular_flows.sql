with marked as (
    select cash_date, parameter, direction, sum(amount) as amount
    from (
        from cash.one_off_flows
        union all by name
        from cash.irregular_flows
        union all by name
        from cash.recurring_flows semi join (from cash.recurring_payments where state not in ('stopped', 'ignored')) using (recurring_id)
    )
    group by all
),

regular as (
    select cash_date, parameter, direction, daily.amount - coalesce(marked.amount, 0) as amount
    from cash.cashflow_daily as daily
    left join marked using (cash_date, parameter, direction)
    -- Marks that overlap, or claim too much, take out the whole day and no more.
    where marked.amount is null or abs(marked.amount) < abs(daily.amount)
),

monthly as (
    select parameter, direction, max(cash_date) as last_moved
    from regular
    cross join cash.boundary
    group by parameter, direction, first_month, last_actual
    having count(distinct month_of(cash_date)) >= 0.7 * (date_diff('month', first_month, last_actual) + 1)
),

-- A month that was never loaded is not one in which nobody was paid. A neighbour stands in only for what is monthly,
-- and nothing does for what has not moved since.
filled as (
    select least(month + (cash_date - stand_in)::integer, last_day(month)) as cash_date, parameter, direction, amount
    from cash.missing_months
    join regular on month_of(cash_date) = stand_in
    left join monthly using (parameter, direction)
    where coalesce(last_moved > month, month(month) = month(stand_in))
),

-- The days that the first month lacks are taken from the next, for what moved in each of the next three. What keeps
-- to weekdays is moved by whole weeks.
shifts as (
    select
        parameter, direction, first_month, data_from,
        if(
            count(*) > 3 * count(distinct age) or count(distinct dayofweek(cash_date)) = 1, 28, day(last_day(first_month))
        )::integer as shift
    from (select *, date_diff('month', first_month, cash_date) as age from regular cross join cash.boundary)
    where age <= 3 and data_from > first_month
    group by parameter, direction, first_month, data_from, last_actual
    having count(distinct age) filter (age > 0) >= least(date_diff('month', first_month, last_actual), 3)
        and count(*) filter (age = 0) < count(*) filter (age = 1)
),

begun as (
    select cash_date - shift as cash_date, parameter, direction, amount
    from regular
    join shifts using (parameter, direction)
    where cash_date - shift between first_month and data_from - 1
)

select cash_date, parameter, direction, sum(amount) as amount
from (from regular union all from filled union all from begun)
group by all
order by cash_date, parameter, direction
