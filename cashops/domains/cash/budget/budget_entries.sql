with rows as (
    select *, 'rules/cash/budget.csv' as source_file, 'Budget' as file_name, 0 as file_id from input_budget_rows
    union all by name
    from cash.loaded_budgets
),

-- With no column for it, a row is of the last entity that its file's or sheet's name, its title or a heading names.
headed as (
    select file_name, headings, max((place, entities.entity))[2] as named
    from (select distinct file_name, headings from rows)
    cross join unnest([lower(file_name)] || string_split(lower(headings), chr(10))) with ordinality as each (heading, place)
    left join cash.entities on trim(heading, ' :') in (lower(entity), lower(name))
    where entities.entity is not null or trim(heading, ' :') in ('group', 'whole group', 'consolidated')
    group by all
),

-- A file replaces its earlier versions. Of other files of the same budget, it replaces the entities that it has.
in_force as (
    select
        rows.* exclude (entity) replace (coalesce(budget_name, file_name) as budget_name), rows.entity as stated_entity,
        if(rows.entity is null, named, (
            select min(entity) from cash.entities where lower(rows.entity) in (lower(entity), lower(name))
        )) as owner
    from rows
    left join headed using (file_name, headings)
    qualify file_id = max(file_id) over (partition by lower(coalesce(rows.budget_name, file_name)), coalesce(owner, lower(rows.entity)))
        and file_id = max(file_id) over (partition by source_file)
),

asked as (select * rename (owner as entity) from in_force),

{% include "account_lines" %},

-- A file may still call a line by a name that it had.
line_names as (
    select lower(trim(name)) as name, arg_min(parameter, place) as parameter
    from cash.parameters, unnest([parameter] || coalesce(string_split(formerly, '|'), [])) with ordinality as names (name, place)
    where section != 'exchange'
    group by all
),

on_lines as (
    select asked.*, named.parameter is not null as is_line, coalesce(named.parameter, by_rule.parameter, after_number.parameter) as parameter
    from asked
    left join line_names as named on named.name = lower(label)
    left join account_lines as by_rule
        on by_rule.gl_account = asked.gl_account and by_rule.entity is not distinct from asked.entity
    left join line_names as after_number on after_number.name = lower(regexp_replace(label, '^\d\S*\W+', ''))
),

-- A row that has a line's name, and in every month the sum of that line's accounts, is their subtotal.
subtotals as (
    select file_id, budget_name, entity, parameter
    from (
        select file_id, budget_name, entity, parameter, month, sum(if(is_line, amount, -amount)) as apart, count(*) filter (not is_line) as parts
        from on_lines
        group by all
    )
    group by all
    having bool_and(abs(apart) <= parts / 2 and parts > 0)
),

-- Which way a row goes: as its line has gone in the ledger, or as its heading says. An account, such as
-- refunds, may go against its line, so there the heading comes first.
ways as (
    select
        on_lines.*,
        case direction when 'inflow' then 1 when 'outflow' then -1 end as stated_way,
        if(gl_account is null, coalesce(usual_way, stated_way), coalesce(stated_way, usual_way)) as way
    from on_lines
    left join (select parameter, nullif(sign(sum(amount)), 0) as usual_way from cash.cashflow_daily group by all) using (parameter)
    where not (is_line and exists (
        from subtotals
        where (subtotals.file_id, subtotals.budget_name, subtotals.parameter) = (on_lines.file_id, on_lines.budget_name, on_lines.parameter)
            and subtotals.entity is not distinct from on_lines.entity
    ))
),

-- People write costs as positive or negative, and a ledger writes income as negative. Most of a file's money tells which.
conventions as (
    select
        file_id, sign(sum(amount) filter (way = 1)) as of_inflows, -sign(sum(amount) filter (way = -1)) as of_outflows,
        bool_or(amount < 0) as has_negatives
    from ways
    group by all
)

select
    budget_name, label, stated_entity, entity, currency, month, parameter, amount as written, source_file, source_sheet,
    is_chosen, source_row,
    case
        when amount = 0 then 1
        when way = 1 then coalesce(nullif(of_inflows, 0), 1)
        when way = -1 then coalesce(nullif(of_outflows, 0), 1)
        when of_inflows = of_outflows then of_inflows
        when of_outflows = 1 and of_inflows is null or of_outflows is null and coalesce(of_inflows, 1) = 1 and has_negatives then 1
    end as sign
from ways
join conventions using (file_id)
