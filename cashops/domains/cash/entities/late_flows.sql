-- What the accounts of an entity whose ledger is behind have probably had since.
with late as (
    select
        entity, last_date, data_through, last_actual,
        least(greatest(round(max(last_date - cash_date) / 30.4), 1), 3)::integer as months
    from cash.entity_ledgers
    join cash.accounts using (entity)
    join cash.account_flows using (cash_code)
    cross join cash.boundary
    where is_behind
    group by all
),

-- The mean of the same days of its last three months.
usual as (
    select
        entity, cash_code, parameter, direction, month_of(cash_date + to_months(shift::integer)) as month,
        sum(other_amount) / months as amount
    from late
    join cash.accounts using (entity)
    join cash.account_flows using (cash_code)
    cross join generate_series(1, 7) as shifts (shift)
    where cash_date > last_date - to_months(months) and cash_date + to_months(shift::integer) between last_date + 1 and data_through
    group by entity, cash_code, parameter, direction, month, months
),

-- Bills that were open when its ledger ended are still in the forecast, and stand for that much of it.
billed as (
    select entity, parameter, 'outflow' as direction, sum(converted(amount_due, rate)) as bills
    from cash.open_bills
    join late using (entity)
    join cash.latest_rates using (currency)
    where listed_on <= last_date and (due_date <= data_through or gone_by is not null) and amount_due > 0
    group by all
),

-- Scheduled payments of months that have ended, and that the forecast no longer waits for.
scheduled as (
    select coalesce(cash_code, usual_code) as paid_from, parameter, direction, due_date, amount
    from cash.scheduled_payments
    join (select schedule_id, cash_code from cash.forecast_schedules) using (schedule_id)
    left join (
        select parameter, direction, max((share, cash_code))[2] as usual_code from cash.account_shares group by all
    ) using (parameter, direction)
    where paid_on is null and expected_on is null
)

select
    cash_code, parameter, direction, month,
    amount * greatest(1 + coalesce(bills, 0) / sum(amount) over (partition by entity, parameter, direction), 0) as amount,
    false as is_scheduled
from usual
left join billed using (entity, parameter, direction)
where amount != 0
union all
select cash_code, parameter, direction, month_of(due_date), amount, true
from scheduled
join cash.accounts on cash_code = paid_from
join late using (entity)
where due_date between last_date + 1 and least(data_through, last_day(last_actual))
union all
select cash_code, parameter, direction, month_of(due_date), amount, false
from cash.recurring_dues
join cash.accounts using (cash_code)
join late using (entity)
where expected_on is null and due_date between last_date + 1 and data_through
order by all
