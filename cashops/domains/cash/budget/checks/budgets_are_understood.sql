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

select format('{}: {} {}.', place(source_file, source_sheet, min(source_row)), label, fault) as problem
from faults
where fault is not null
group by source_file, source_sheet, label, fault
union all
-- Of several sheets, one may sum up the others, or be an earlier draft.
select format(
    '{}: the sheets {} and {} both have a budget for {}, and are not of two entities. '
    || 'Name those to add up under `sheets` in rules/feeds.yaml, or save one alone.',
    source_file, min(one.source_sheet), arg_min(other.source_sheet, (one.source_sheet, other.source_sheet)), strftime(min(month), '%B %Y')
)
from (select distinct source_file, source_sheet, entity, month from cash.budget_entries where not is_chosen) as one
join (select distinct source_file, source_sheet, entity, month from cash.budget_entries) as other using (source_file, month)
where one.source_sheet < other.source_sheet and coalesce(one.entity = other.entity, true)
group by source_file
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
