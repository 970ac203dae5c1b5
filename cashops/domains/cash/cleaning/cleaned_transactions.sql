with in_journals as (
    select distinct ledger, transaction_id as unique_id, true as has_journal_legs from cash.placed_journal_legs
),

transactions as not materialized (
    select
        merged.* exclude (post_date, issue_date, is_transfer),
        is_transfer as is_own_transfer,
        unique_id as transaction_id,
        -- A void that is only a numeric code still counts until it has a void date.
        status_kind = 'cash'
            or status_kind = 'void' and (void_date is not null or is_offset is not null or not regexp_matches(status, '\pL'))
            as moves_cash,
        -- A leg goes the way of its payment: tax that is withheld from pay is less paid out, and not a receipt.
        case when amount < 0 then 'outflow' when amount > 0 then 'inflow' end as direction,
        legs.is_split, legs.touches_shared_account, legs.largest_account, legs.difference, has_journal_legs
    from cash.merged_transactions as merged
    left join (select *, true as is_offset from cash.offset_voids) using (ledger, unique_id)
    left join in_journals using (ledger, unique_id)
    left join cash.transaction_legs as legs on legs.ledger = merged.ledger and legs.transaction_id = merged.unique_id
),

-- What the legs of a split transaction leave over stays on its own account, so the total is the bank's in any case.
unsplit as (
    select
        * replace (
            if(is_split, gl_account, coalesce(largest_account, gl_account)) as gl_account,
            if(is_split, difference, amount) as amount
        ),
        case when touches_shared_account then 'PER_LEG' when is_split is not null then 'GL_SPLIT' else 'DIRECT' end as stream
    from transactions
    where if(is_split is null, has_journal_legs is null, not is_split or difference != 0)
),

-- Each leg is a row if the transaction touches a shared account. Otherwise the largest leg of each section stands for it.
per_leg as (
    select
        transactions.* replace (
            transactions.unique_id || '/' || legs.unique_id as unique_id,
            sum(legs.amount) over part as amount,
            legs.gl_account as gl_account,
            coalesce(legs.description, transactions.description) as description,
            legs.source_file as source_file, legs.source_sheet as source_sheet, legs.source_row as source_row,
            legs.file_id as file_id, legs.line as line
        ),
        if(touches_shared_account, 'PER_LEG', 'GL_SPLIT') as stream
    from transactions
    join cash.merged_gl_distributions as legs using (ledger, transaction_id)
    left join cash.leg_sections on leg_sections.gl_account = legs.gl_account
    where is_split and legs.gl_account not in (select gl_account from cash.gl_account_roles where role = 'cash')
    window part as (partition by ledger, transaction_id, if(touches_shared_account, legs.unique_id, sections))
    qualify row_number() over (part order by abs(legs.amount) desc, legs.gl_account, legs.unique_id) = 1
),

of_journals as (
    select
        transactions.* replace (
            transactions.unique_id || '/' || leg_no as unique_id,
            legs.amount as amount,
            legs.gl_account as gl_account,
            coalesce(legs.description, transactions.description) as description,
            legs.is_transfer as is_own_transfer,
            legs.line as line
        ),
        'PER_LEG' as stream
    from transactions
    join cash.placed_journal_legs as legs using (ledger, transaction_id)
    where is_split is null
),

gl_only as (
    select
        * exclude (post_date, is_counted)
            replace ('gl/' || unique_id as unique_id, coalesce(transaction_id, 'gl/' || unique_id) as transaction_id),
        post_date as cash_date,
        'GL_ONLY' as stream, true as moves_cash, false as is_own_transfer
    from cash.orphan_legs
    where is_counted
),

entries as (
    select * exclude (is_split, touches_shared_account, largest_account, difference, has_journal_legs)
    from (from unsplit union all by name from per_leg union all by name from of_journals union all by name from gl_only)
),

rates_by_day as (
    select days.currency, days.cash_date, rates.rate
    from (
        select currency, cash_date from cash.merged_transactions where currency != $currency
        union
        select currency, post_date from cash.orphan_legs where currency != $currency
    ) as days
    asof join cash.rates on rates.currency = days.currency and rates.date <= days.cash_date
),

filters_by_account as (
    select gl_account, list(role) as roles from cash.gl_account_roles where role ^@ 'filter' group by all
),

-- Few rows meet any filter's condition, and only those are tried against each filter in turn.
filtered as (
    select
        entries.*,
        case
            when roles is not null
                or cash_code in $any_filter_cash_code::varchar[]
                or regexp_matches(description, $any_filter_pattern, 'i')
            then list_filter(
                $filters::struct(
                    reason varchar, role varchar, cash_codes varchar[], except_cash_codes varchar[], regex varchar,
                    nets_to_zero boolean
                )[],
                lambda each: (each.role is null or each.role in roles)
                    and (len(each.cash_codes) = 0 or cash_code in each.cash_codes)
                    and coalesce(cash_code, '') not in each.except_cash_codes
                    and (each.regex is null or regexp_matches(description, each.regex, 'i'))
            )[1]
        end as first_filter
    from entries
    left join filters_by_account using (gl_account)
),

originals as (
    select
        filtered.* exclude (amount, first_filter, is_own_transfer, status_kind) replace (
            coalesce(pass_through.stream, filtered.stream) as stream,
            coalesce(direction, if(amount < 0, 'outflow', 'inflow')) as direction
        ),
        filtered.cash_date as original_date,
        amount as original_amount,
        if(filtered.currency = $currency, amount, converted(amount, rate)::decimal(18, 4)) as signed_amount,
        case
            when not moves_cash then 'Status ' || status
            when is_own_transfer then 'Own transfer'
            else first_filter.reason
        end as excluded_reason,
        moves_cash and (is_own_transfer or coalesce(first_filter.nets_to_zero, false)) as is_transfer,
        unnest(if(void_date is not null and status_kind = 'void', [false, true], [false])) as is_reversal
    from filtered
    left join rates_by_day using (currency, cash_date)
    left join input_pass_through as pass_through using (cash_code)
)

-- A mirror keeps its original's direction, rate and rule date, so that the two cancel on one line of the statement.
select
    (file_id << 33) + (line << 1) + is_reversal::integer as entry_no,
    * exclude (void_date, file_id, line) replace (
        if(is_reversal, unique_id || ':void', unique_id) as unique_id,
        if(is_reversal, void_date, cash_date) as cash_date,
        if(is_reversal, -original_amount, original_amount) as original_amount,
        if(is_reversal, -signed_amount, signed_amount) as signed_amount
    )
from originals
