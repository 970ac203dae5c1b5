with flows as (
    select
        entity, month, sum(own_amount) as net_change, -sum(own_amount) filter (section = 'investments') as invested,
        -sum(own_amount) filter (section = 'operating' and direction = 'outflow') as outflow
    from cash.entity_cashflow_enriched
    group by all
),

-- What is on its way between two of an entity's own accounts is still its cash.
moving as (
    select entity, cash_date, coalesce(own_difference, 0) - own_amount as change from cash.transfer_sides where state = 'own'
),

opened as (
    select
        entity,
        sum(case
            when opening_amount is null then 0
            when accounts.currency = entities.currency then opening_amount
            when entities.currency = $currency then opening_value
            else unconverted(opening_value, rate)
        end) as cash
    from (select *, $opening_date::date as opened_on from cash.entities) as entities
    left join cash.accounts using (entity)
    asof left join cash.rates on rates.currency = entities.currency and rates.date <= opened_on
    where (select amount from cash.opening_cash) is not null
    group by all
    having $opening_total::decimal(38, 4) is null or count(opening_amount) = count(*)
),

before_opening as (
    select entity, sum(own_amount) as moved, sum(own_amount) filter (section = 'investments') as invested
    from (
        select entity, cash_date, section, own_amount from cash.entity_cashflow_daily
        union all
        select entity, cash_date, null, -change from moving
    )
    where cash_date < $opening_date::date
    group by all
),

start as (
    select
        entity, cash - coalesce(moved, 0) as cash,
        coalesce(investments, if(count(*) over () = 1 and currency = $currency, $opening_investments::decimal(38, 4), 0), 0)
            + coalesce(invested, 0) as investments
    from cash.entities
    left join opened using (entity)
    left join before_opening using (entity)
),

rolled as (
    select
        entity, month, is_actual, coalesce(is_actual and month >= provisional_from, false) as is_provisional, dcoh_days,
        coalesce(flows.net_change, 0) as net_change, coalesce(invested, 0) as investment_amount,
        start.cash + coalesce(sum(flows.net_change) over so_far, 0) as closing_cash,
        start.investments + coalesce(sum(invested) over so_far, 0) as investments,
        sum(outflow) over (so_far rows 11 preceding) as trailing_outflow,
        -- An entity that joined later has fewer days behind it.
        sum(if(month >= first_month, day(last_day(month)), 0)) over (so_far rows 11 preceding) as own_days
    from (select month, is_actual, dcoh_days from cash.cash_position_monthly)
    cross join start
    left join cash.entity_ledgers using (entity)
    left join (select entity, min(month) as first_month from flows group by all) using (entity)
    left join flows using (entity, month)
    window so_far as (partition by entity order by month)
),

restricted as (
    select entity, month_of(cash_date) as month, sum(own_value) as value
    from cash.account_position_monthly
    where restricted
    group by all
),

in_transit as (
    select entity, month, sum(change) as value
    from (select entity, month_of(cash_date) as moved_in, sum(change) as change from moving group by all)
    join rolled using (entity)
    where moved_in <= month and is_actual
    group by all
)

select
    entity, month, net_change, investment_amount, closing_cash, is_actual, is_provisional,
    least(rolled.dcoh_days, own_days) as dcoh_days,
    coalesce(in_transit.value, 0) as in_transit, coalesce(restricted.value, 0) as restricted_cash,
    closing_cash + investments as closing_balance,
    closing_balance - net_change - investment_amount as opening_balance,
    if(trailing_outflow > 0, (closing_balance - restricted_cash) * least(rolled.dcoh_days, own_days) / trailing_outflow, null) as dcoh,
    round(trailing_outflow / nullif(least(rolled.dcoh_days, own_days), 0), 2)::decimal(38, 4) as daily_outflow
from rolled
left join restricted using (entity, month)
left join in_transit using (entity, month)
