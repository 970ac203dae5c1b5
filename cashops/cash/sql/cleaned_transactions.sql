with transactions as not materialized (
    select
        merged.* exclude (post_date, issue_date, file_id),
        unique_id as transaction_id,
        legs.is_per_leg, legs.largest_account, legs.difference
    from cash.merged_transactions as merged
    left join cash.transaction_legs as legs on legs.ledger = merged.ledger and legs.transaction_id = merged.unique_id
),

whole as (
    select * replace (coalesce(largest_account, gl_account) as gl_account),
        if(largest_account is null, 'DIRECT', 'GL_SPLIT') as stream
    from transactions
    where is_per_leg is not true
),

per_leg as (
    select
        transactions.* replace (
            transactions.unique_id || '/' || legs.unique_id as unique_id,
            legs.amount as amount,
            legs.gl_account as gl_account,
            coalesce(legs.description, transactions.description) as description,
            legs.source_file as source_file, legs.source_sheet as source_sheet, legs.source_row as source_row
        ),
        'PER_LEG' as stream
    from transactions
    join cash.merged_gl_distributions as legs using (ledger, transaction_id)
    where is_per_leg and legs.gl_account not in (select gl_account from cash.gl_account_roles where role = 'cash')
),

-- What the legs leave over stays on the transaction's own account, so the total is the bank's in any case.
remainders as (
    select * replace (difference as amount), 'PER_LEG' as stream
    from transactions
    where is_per_leg and difference != 0
),

gl_only as (
    select
        * exclude (post_date, is_counted)
            replace ('gl/' || unique_id as unique_id, coalesce(transaction_id, 'gl/' || unique_id) as transaction_id),
        post_date as cash_date,
        'GL_ONLY' as stream
    from cash.orphan_legs
    where is_counted
),

entries as materialized (
    select * exclude (is_per_leg, largest_account, difference)
    from (from whole union all by name from per_leg union all by name from remainders union all by name from gl_only)
),

rates_by_day as (
    select days.currency, days.cash_date, rates.rate
    from (select distinct currency, cash_date from entries where currency != $currency) as days
    asof join cash.rates on rates.currency = days.currency and rates.date <= days.cash_date
),

-- Filters are tried on each distinct case. One constant expression first finds the few descriptions that matter.
cases as (
    select distinct
        gl_account, cash_code, if(regexp_matches(description, $any_filter_pattern, 'i'), description, null) as wording
    from entries
),

filtered_cases as (
    select cases.*, arg_min(filters.reason, filters.number) as reason, arg_min(nets_to_zero, filters.number) as nets
    from cases
    cross join pinned_filters as filters
    left join cash.gl_account_roles as roles
        on roles.gl_account = cases.gl_account and roles.role = 'filter ' || filters.number
    where (not filters.has_accounts or roles.role is not null)
        and (len(filters.cash_codes) = 0 or cases.cash_code in filters.cash_codes)
        and coalesce(cases.cash_code, '') not in filters.except_cash_codes
        and (filters.regex is null or regexp_matches(cases.wording, filters.regex, 'i'))
    group by all
),

originals as not materialized (
    select
        entries.* exclude (amount) replace (coalesce(pass_through.stream, entries.stream) as stream),
        entries.cash_date as original_date,
        amount as original_amount,
        if(entries.currency = $currency, amount, converted(amount, rate)) as signed_amount,
        if(amount < 0, 'outflow', 'inflow') as direction,
        coalesce(lower(status) not in $no_cash_statuses::varchar[], true) as moves_cash,
        if(moves_cash, filtered_cases.reason, 'Status ' || status) as excluded_reason,
        moves_cash and coalesce(filtered_cases.nets, false) as is_transfer
    from entries
    left join rates_by_day using (currency, cash_date)
    left join pinned_pass_through as pass_through using (cash_code)
    left join filtered_cases
        on filtered_cases.gl_account is not distinct from entries.gl_account
        and filtered_cases.cash_code is not distinct from entries.cash_code
        and filtered_cases.wording is not distinct from
            if(regexp_matches(description, $any_filter_pattern, 'i'), description, null)
),

-- A mirror keeps its original's direction, rate and rule date, so that the two cancel on one line of the statement.
mirrors as (
    select * replace (
        unique_id || ':void' as unique_id,
        void_date as cash_date,
        -original_amount as original_amount,
        -signed_amount as signed_amount
    )
    from originals
    where void_date is not null and lower(status) in $void_statuses::varchar[]
)

select row_number() over (order by cash_date, ledger, unique_id) as entry_no, * exclude (void_date)
from (select *, false as is_reversal from originals union all select *, true from mirrors)
