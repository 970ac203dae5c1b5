{% import "entity_lines" as lines -%}
{% macro own(table) %}(from whole_group.{{ table }} where entity = (select entity from cash.entities)){% endmacro -%}
{% macro view(table) %}create or replace view cash.{{ table }} as{% endmacro -%}
-- Fills the columns that an entity has no figure for with blanks.
{% macro like(table) %}(from whole_group.{{ table }} limit 0) union all by name{% endmacro -%}

{% for table in ("accounts", "loan_payments", "covenant_tests", "entity_closes", "entity_restatements", "entity_position_monthly", "entity_ledgers") %}
{{ view(table) }} from {{ own(table) }};
{% endfor %}
{% for table in ("cash_by_account", "account_position_daily", "account_position_monthly", "credit_position", "payables", "bill_payments") %}
{{ view(table) }} select * replace (own_value as value) from {{ own(table) }};
{% endfor %}
{% for table in ("account_forecast", "budget_figures") %}
{{ view(table) }} select * replace (own_amount as amount) from {{ own(table) }};
{% endfor %}
{% for table in ("bank_statements", "bank_transactions", "bank_balances", "reconciled_accounts", "reconciliation", "proof_of_cash", "swept_accounts") %}
{{ view(table) }} from whole_group.{{ table }} semi join cash.accounts using (cash_code);
{% endfor %}

-- What another entity can spare tells its balance, and so does what is left to find after it. All that is one row.
{{ view("account_shortfalls") }}
select * exclude (step, amount, is_folded), min(step) as step, sum(amount) as amount
from (
    select * replace (
        if(is_folded, 'group', cover) as cover, if(is_folded, null, source) as source,
        if(is_folded, null, source_entity) as source_entity
    )
    from (
        select *, bool_or(coalesce(source_entity != entity, false)) over (partition by cash_code order by step) as is_folded
        from {{ own("account_shortfalls") }}
    )
)
group by all;

{{ view("transfer_sides") }} select * replace (own_amount as amount, own_difference as difference) from {{ own("transfer_sides") }};
{{ view("boundary") }}
select boundary.* replace (
    (select currency from cash.entities) as currency, if(is_behind, last_date, data_through) as data_through,
    provisional_from is not null as is_provisional
)
from whole_group.boundary
left join cash.entity_ledgers on true;

{{ view("rules") }} from whole_group.rules where entity is null or entity = (select entity from cash.entities);

{{ view("latest_rates") }}
select currency, (rate / (select rate from whole_group.latest_rates semi join cash.entities using (currency)))::decimal(18, 10) as rate
from whole_group.latest_rates;

{{ view("parameters") }}
from whole_group.parameters
union all by name
select distinct parameter, section, 'none' as forecast, 1000000 as priority
from {{ own("entity_cashflow_enriched") }}
anti join whole_group.parameters using (parameter)
where is_actual or parameter = 'Between entities';

{% for table in ("categorized_transactions", "unmatched_transactions", "excluded_transactions") %}
{{ view(table) }}
select entries.* replace (coalesce(own_amount, original_amount)::decimal(18, 4) as signed_amount)
from whole_group.{{ table }} as entries
semi join cash.accounts using (cash_code)
anti join (from cash.transfer_sides where state != 'own') using (ledger, unique_id)
left join whole_group.entity_amounts using (ledger, unique_id)
{% if loop.first -%}
union all by name
select
    entries.* exclude (reason) replace (own_amount::decimal(18, 4) as signed_amount, if(amount < 0, 'outflow', 'inflow') as direction),
    line as parameter, 'financing' as section
from whole_group.excluded_transactions as entries
join (select ledger, unique_id, amount, own_amount, {{ lines.of_side() }} as line from cash.transfer_sides where state != 'own')
    using (ledger, unique_id)
union all by name
select entries.* replace (
    unconverted(signed_amount, coalesce((
        select arg_max(rate, date) from whole_group.rates semi join cash.entities using (currency) where date <= cash_date
    ), 1))::decimal(18, 4) as signed_amount
)
from whole_group.categorized_transactions as entries
semi join {{ own("overrides") }} on stream = 'MANUAL' and override_id = entries.unique_id
{%- endif %};
{% endfor %}

{{ view("cashflow_daily") }}
select cash_date, parameter, section, direction, own_amount as amount from {{ own("entity_cashflow_daily") }} where own_amount != 0;

{{ view("exchange_effects") }} {{ like("exchange_effects") }}
select cash_date, amount from cash.cashflow_daily where section = 'exchange';

{{ view("cashflow_monthly_enriched") }} {{ like("cashflow_monthly_enriched") }}
select
    month, parameter, own.section, direction, own_amount as amount, own.is_actual,
    coalesce(own.is_actual and month >= provisional_from, false) as is_provisional,
    if(own.is_actual, null, coalesce('its part of: ' || forecast_method, 'transfers so far, and those that recur')) as forecast_method
from {{ own("entity_cashflow_enriched") }} as own
left join (select month, parameter, direction, forecast_method from whole_group.cashflow_monthly_enriched) using (month, parameter, direction)
left join cash.entity_ledgers on true
where own_amount != 0;

{{ view("cashflow_monthly") }}
select month, parameter, section, direction, amount, is_provisional from cash.cashflow_monthly_enriched where is_actual;

{{ view("cashflow_forecast") }} {{ like("cashflow_forecast") }}
select month, parameter, direction, amount, forecast_method, own_so_far as actual_so_far
from (from cash.cashflow_monthly_enriched where not is_actual)
join (select month, parameter, direction, own_so_far from {{ own("entity_cashflow_enriched") }}) using (month, parameter, direction)
semi join cash.parameters using (parameter);

{{ view("cash_position_monthly") }} select * exclude (entity) from cash.entity_position_monthly;

{{ view("forecast_daily") }}
select cash_date, week, coalesce(parameter, 'Between entities') as parameter, direction, sum(amount) as amount
from cash.account_forecast
where week is not null and (parameter is not null or other_entity != entity)
group by all;

{{ view("cash_position_daily") }} {{ like("cash_position_daily") }}
select
    days.* exclude (entity), false as is_below_minimum,
    closing_cash is not null and cash_date >= as_of
        and row_number() over (order by cash_date < as_of, closing_cash - restricted_cash, cash_date) = 1 as is_lowest
from {{ own("entity_position_daily") }} as days
cross join cash.boundary;

{{ view("closed_months") }}
select distinct month, closed_by, closed_at, version, net_change, closing_cash from cash.entity_closes;

{{ view("restatements") }} {{ like("restatements") }} select month, parameter, section, change from cash.entity_restatements;

{% for table in ("cash_position_weekly", "income_statement_metrics", "budget_variance") %}
{{ view(table) }}
{% include table %};
{% endfor %}
