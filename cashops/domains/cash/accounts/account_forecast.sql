with lines as (
    select cash_code, cash_date, 'line' as kind, parameter, direction, amount from cash.account_allocations
    union all by name
    select cash_code, last_day(last_actual) as cash_date, 'line' as kind, parameter, direction, sum(amount) as amount
    from cash.forecast_unloaded, cash.boundary
    where cash_code is not null
    group by all
    union all by name
    select
        cash_code, cash_date, 'bills' as kind, parameter, 'outflow' as direction, -sum(value) as amount,
        bills.currency as stated_in, -sum(bills.amount) as stated
    from cash.bill_payments as bills, cash.boundary
    where month_of(cash_date) <= last_actual + interval 12 month
    group by all
),

-- A transfer recurs if it was made in each of the last three whole months, and is no sweep.
sent as (
    select cash_code, other_code, cash_date, month_of(cash_date) as month, -sum(amount) as amount, trained_through
    from cash.transfer_sides, cash.boundary
    where amount < 0 and other_code != cash_code and cash_date between trained_through - interval 2 month and data_through
        and cash_code not in (select cash_code from cash.swept_accounts)
        and other_code not in (select cash_code from cash.swept_accounts)
    group by all
),

usual as (
    select cash_code, other_code, quantile_disc(amount, 0.5) as usual_amount, arg_max(amount, month) as last_amount
    from (select cash_code, other_code, month, sum(amount) as amount from sent where month <= trained_through group by all)
    group by all
    having count(*) = 3
),

-- It comes on the days of the last whole month, in a usual month's amount, less what the open month has had.
repeated as (
    select
        cash_code, other_code, usual_amount, (last_actual + to_months(ahead::integer))::date as due_month,
        least(due_month + (day(cash_date) - 1)::integer, last_day(due_month)) as due_date,
        round(amount * (usual_amount / last_amount), 2)::decimal(38, 4) as part,
        data_through
    from sent
    join usual using (cash_code, other_code)
    cross join (select last_actual, data_through from cash.boundary)
    cross join generate_series(1, 12) as horizon (ahead)
    where month = trained_through
),

recurring as (
    select
        cash_code, other_code, due_date as cash_date,
        least(part, usual_amount - coalesce(so_far, 0) - (sum(part) over in_month - part)) as amount
    from repeated
    left join (select cash_code, other_code, month as due_month, sum(amount) as so_far from sent group by all)
        using (cash_code, other_code, due_month)
    where due_date > data_through
    window in_month as (partition by cash_code, other_code, due_month order by due_date, part rows unbounded preceding)
    qualify amount > 0
),

in_currency as (
    select
        lines.* exclude (stated, stated_in), accounts.entity,
        if(stated_in = accounts.currency, stated, unconverted(amount, coalesce(rate, 1))) as exact,
        if(coalesce(accounts.currency, $currency) = $currency, amount, exact) as account_amount
    from lines
    left join cash.accounts using (cash_code)
    left join cash.latest_rates using (currency)
),

-- `cash_code` receives the amount, and `other_code` sends it.
moves as (
    select 'sweep' as kind, cash_code, other_code, cash_date, -sum(amount) as amount, -sum(account_amount) as received
    from in_currency
    join cash.swept_accounts using (cash_code)
    group by all
    having sum(amount) != 0
    union all
    select 'transfer', other_code, cash_code, cash_date, amount, null from recurring
),

-- A transfer that is like an earlier one with an entity whose ledger is behind has its other side there.
arrived as (
    select
        'transfer' as kind, earlier.other_code, moving.cash_code, last_day(last_actual) as cash_date, -moving.amount, null
    from cash.transfer_sides as moving
    join cash.transfer_sides as earlier on earlier.cash_code = moving.cash_code and earlier.state = 'paired'
    join cash.entity_ledgers as late on late.entity = earlier.other_entity and is_behind
    cross join cash.boundary
    where moving.state = 'in_transit' and moving.amount / earlier.amount between 0.8 and 1.25
    qualify row_number() over (partition by moving.ledger, moving.unique_id order by earlier.cash_date desc, earlier.other_code) = 1
),

sides as (
    from moves
    union all
    from arrived
    union all
    select kind, other_code, cash_code, cash_date, -amount, null from moves
),

flows as (
    select * exclude (exact) from in_currency
    union all by name
    select
        sides.* exclude (received), accounts.entity, other.entity as other_entity, if(amount < 0, 'outflow', 'inflow') as direction,
        coalesce(received, if(accounts.currency = $currency, amount, unconverted(amount, coalesce(rate, 1)))) as account_amount
    from sides
    join cash.accounts using (cash_code)
    join cash.accounts as other on other.cash_code = other_code
    left join cash.latest_rates as rates on rates.currency = accounts.currency
)

select
    flows.*, week,
    case
        when entities.currency = accounts.currency then account_amount
        when entities.currency = $currency then amount
        else unconverted(amount, rate)
    end as own_amount
from flows
left join cash.days_ahead using (cash_date)
left join cash.accounts using (cash_code)
left join cash.entities on entities.entity = flows.entity
left join cash.latest_rates as rates on rates.currency = entities.currency
