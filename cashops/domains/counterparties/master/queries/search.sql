-- `$word_N` finds a word whatever punctuation stands between its letters, and `$whole` a name that is no more than they.
{% macro has_words(column) %}
    {% for number in range(words) %}regexp_matches(strip_accents({{ column }}), $word_{{ number }}) and {% endfor %}{{ words > 0 }}
{% endmacro %}
with found as (
    select counterparty_id, 'Name' as found_by, regexp_matches(strip_accents(legal_name), $whole) as is_exact
    from counterparties.entity_members
    where {{ has_words("legal_name") }}
    union all
    select counterparty_id, 'Id', true
    from counterparties.entity_members
    where upper(record_id) = $text or counterparty_id = $text
        or (contains($text, '/') and upper(source || '/' || record_id) = $text)
    union all
    {% if has_records %}
    select counterparty_id, 'Other name', false
    from (
        select record_key, unnest(string_split(other_names, '; ')) as other_name
        -- An earlier release published no such column.
        from (from counterparties.records union all by name select null::varchar as other_names where false)
        where other_names is not null
    )
    join counterparties.entity_members using (record_key)
    where {{ has_words("other_name") }}
    union all
    {% endif %}
    select counterparty_id, 'Owner or officer', false
    from counterparties.beneficial_owners
    where {{ has_words("owner_name") }}
    {% if is_number %}
    union all
    select counterparty_id, 'Identifier', true
    {% if has_records %}
    from counterparties.records
    join counterparties.entity_members using (record_key)
    where list_has_any($keys::varchar[], [lei_key, ein_key, vat_key, registration_number_key, customer_number_key]) or
    {% else %}
    from counterparties.counterparties
    where
    {% endif %}
        $text in (upper(lei), upper(ein), upper(vat), upper(registration_number), upper(customer_number))
    union all
    select counterparty_id, 'Bank account', true from counterparties.accounts where list_contains($keys::varchar[], account_key)
    {% endif %}
),
best as (
    select
        counterparty_id, bool_or(is_exact) as is_exact,
        first(found_by order by not is_exact, found_by = 'Owner or officer', found_by) as found_by
    from found
    group by all
)
select counterparty_id, legal_name, jurisdiction, risk_rating, pep_status, records, found_by, is_exact
from best
join counterparties.counterparties using (counterparty_id)
order by is_exact desc, found_by = 'Owner or officer', length(legal_name), counterparty_id
limit $limit
