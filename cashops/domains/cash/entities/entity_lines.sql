{# The line on which an entity's statement shows a side of a transfer. #}
{% macro of_side() -%}
    if(state = 'paired', 'Between entities', 'Transfers with one side') || if(reason = 'Own transfer', '', ' (' || reason || ')')
{%- endmacro %}

{# The line of the forecast that holds what has happened, and is in no ledger yet. #}
{% macro of_unloaded(section) -%}
    format('{} ({})', if(
        exists (from cash.entity_ledgers where is_behind), 'Not yet loaded', format('Rest of {}, not yet loaded', strftime(last_actual, '%B'))
    ), {{ section }})
{%- endmacro %}
