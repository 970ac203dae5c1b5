{% import "entity_lines" as lines -%}
with ahead as (
    select
        entity, coalesce(parameter, 'Between entities') as line, coalesce(section, 'financing') as own_section, direction,
        cash_date <= last_day(last_actual) as is_unloaded, amount, own_amount, cash_date, last_actual
    from cash.account_forecast
    left join cash.parameters using (parameter)
    cross join cash.boundary
    where parameter is not null or other_entity != entity
),

flows as (
    select entity, month_of(cash_date) as month, parameter, section, direction, amount, own_amount, own_amount as so_far
    from cash.entity_cashflow_daily, cash.boundary
    where cash_date <= greatest(data_through, last_day(last_actual))
    union all
    select
        entity, if(is_unloaded, (last_actual + interval 1 month)::date, month_of(cash_date)),
        if(is_unloaded, {{ lines.of_unloaded("own_section") }}, line),
        own_section, direction, amount, own_amount, 0
    from ahead
)

select
    entity, month, parameter, section, direction, sum(amount) as amount, sum(own_amount) as own_amount,
    month <= last_actual as is_actual, sum(if(month <= last_actual, 0, so_far)) as own_so_far
from flows, cash.boundary
where month <= last_actual + interval 12 month
group by all
