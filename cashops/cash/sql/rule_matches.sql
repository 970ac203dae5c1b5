with entries as not materialized (
    select *, if(is_reversal, left(unique_id, -length(':void')), unique_id) as original_id
    from cash.cleaned_transactions
    where excluded_reason is null
),

accounts as (
    select distinct gl_account from entries
),

by_account as (
    select accounts.gl_account, priority
    from accounts
    join cash.rules on type = 'GL_EXACT' and upper(accounts.gl_account) = upper(rules.gl_account)
    union all
    select accounts.gl_account, priority
    from accounts
    join (from cash.rules where type = 'GL_RANGE') as rules on in_range(accounts.gl_account, rules.gl_account, gl_to)
),

by_conditions as (
    select entry_no, original_date, priority from entries join by_account using (gl_account)
    union all
    select entry_no, original_date, priority from entries join cash.rules on entries.cash_code = upper(rules.cash_code)
    union all
    select entry_no, original_date, priority
    from cash.pattern_matches
    join cash.rules using (pattern)
    join entries using (entry_no)
    where type = 'DESCRIPTION' or upper(entries.gl_account) = upper(rules.gl_account)
),

overridden as (
    select entry_no, entries.ledger, priority from entries join cash.overrides on original_id = overrides.unique_id
    union
    select entry_no, entries.ledger, priority from entries join cash.overrides on transaction_id = overrides.unique_id
    union
    select entry_no, entries.ledger, priority
    from entries
    join cash.overrides
        on entries.cash_code = upper(overrides.cash_code) and upper(entries.gl_account) = upper(overrides.gl_account)
    where overrides.month is null or overrides.month = month_of(original_date)
)

select entry_no, priority
from by_conditions
join cash.rules using (priority)
where coalesce(original_date >= valid_from, true) and coalesce(original_date <= valid_to, true)
union all
select entry_no, priority
from overridden
join cash.overrides using (priority)
where coalesce(overrides.ledger = overridden.ledger, true)
