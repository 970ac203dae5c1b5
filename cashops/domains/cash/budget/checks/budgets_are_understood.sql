with faults as (
    select
        *,
        case
            when parameter is null
                then 'is neither a line of the statement nor an account that a rule puts on one. Rename it, or add the line (rules/cash/parameters.csv)'
            when entity is null and stated_entity is not null
                then format('is of {}, which is not one of your entities (rules/cash/entities.csv)', stated_entity)
            when entity in (select entity from cash.entities anti join cash.latest_rates using (currency))
                then format('is in the currency of {}, which has no rate (rules/cash/rates.csv)', entity)
            when currency != own_currency
                then format('is in {}, but the budget of {} has to be in {}. Name the entity that it is of, or convert it', currency, coalesce(entity, 'the whole'), own_currency)
            when sign is null and parameter not in (select parameter from cash.parameters where section = 'excluded')
                then 'could be money in or out, since the ledger has none of it. Put it under a heading of Income or Expenses, or write costs as negative'
        end as fault
    from (
        select budget_entries.*, coalesce(entities.currency, $currency) as own_currency
        from cash.budget_entries
        left join cash.entities using (entity)
    )
)

select format('{}: {} {}.', place(source_file, null, min(source_row)), label, fault) as problem
from faults
where fault is not null
group by source_file, label, fault
union all
select format(
    'The budget {} has {} both for the whole group and for {}, which would count it twice. Keep one or the other.',
    budget_name, parameter, min(entity)
)
from cash.budget_entries
group by budget_name, parameter
having count(entity) between 1 and count(*) - 1
union all
select distinct format(
    '{} is forecast from the budget, and {} both have it. Choose one (rules/cash/settings.yaml).',
    parameter, min(budget_name) || ' and ' || max(budget_name)
)
from cash.budget_entries
join cash.parameters using (parameter)
where forecast = 'budget' and $forecast_budget::varchar is null and last_day(month) + coalesce(terms_days, 0)::integer >= $as_of::date
group by parameter, month
having min(budget_name) != max(budget_name)
union all
select format('The forecast is to come from the budget {}, and none has that name (rules/cash/settings.yaml).', $forecast_budget::varchar)
where lower($forecast_budget::varchar) not in (select lower(budget_name) from cash.budget_entries) and $forecast_budget::varchar is not null
order by problem
