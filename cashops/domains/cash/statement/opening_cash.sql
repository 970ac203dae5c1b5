with moved as (
    select cash_code, cash_date, sum(sum(signed_amount)) over (partition by cash_code order by cash_date) as balance
    from cash.cleaned_transactions
    semi join (from cash.accounts where opening_amount is null) using (cash_code)
    where moves_cash and $opening_total::decimal(38, 4) is null and $opening_date::date is not null
        and cash_code not in (select cash_code from input_pass_through)
    group by cash_code, cash_date
),

-- An account with no opening balance may be a new one, unless it was already in use or pays out more than it took in.
not_new as (
    select cash_code from moved where cash_date < $opening_date::date or balance < 0
    union
    select cash_code
    from cash.bank_balances
    semi join moved using (cash_code)
    where before_lines != 0
),

active as (
    select cash_code, month_of(cash_date) as month, count(*) as rows
    from cash.cleaned_transactions
    cross join cash.boundary
    where cash_date <= data_through
    group by all
),

busy as (
    select cash_code, min(month) as first_month, max(month) as last_month from active group by all having median(rows) >= 20
),

-- A month that is empty in two years is a season, and an account with many empty months is used now and then.
gaps as (
    select cash_code, month
    from (select cash_code, unnest(generate_series(first_month, last_month, interval 1 month))::date as month from busy) as spans
    left join lateral (
        select rows from active where active.cash_code is not distinct from spans.cash_code and active.month = spans.month
    ) on true
    qualify rows is null and not list_contains($empty_months::date[], month)
        and count(*) filter (rows is null) over (partition by cash_code, month(month)) = 1
        and count(rows) over (partition by cash_code) >= 0.6 * count(*) over (partition by cash_code)
),

-- A balance of its own day has to meet its entity's ledger, as the common one has to meet the group's.
apart as (
    select distinct whose, stated_on
    from input_opening_dates
    join cash.accounts on whose in (cash_code, upper(entity))
    left join cash.entity_ledgers using (entity)
    cross join cash.boundary
    where stated_on > if(is_behind, last_date, data_through) + 7 or stated_on < first_month - 7
),

judged as (
    select case
        when $opening_date::date > greatest(data_through + 7, last_actual + interval 1 month) then format(
            'The opening balance is dated {}, but the ledger ends on {}, so balances are blank. '
            || 'Load the transactions in between, or give a balance for an earlier day.',
            $opening_date::date, data_through
        )
        when $opening_date::date < first_month - 7 then format(
            'The opening balance is dated {}, but the ledger starts in {}, so balances are blank. '
            || 'Load the transactions in between, or give the balance on {}.',
            $opening_date::date, strftime(first_month, '%Y-%m'), first_month
        )
        when exists (from apart) then (
            select format(
                'The opening balance of {} is dated {}, which its ledger does not reach, so balances are blank. '
                || 'Load the transactions in between, or give a balance for another day.',
                min(whose), arg_min(stated_on, whose)
            )
            from apart
        )
        when exists (from not_new) then format(
            'The opening balance is given by bank account, but not for {}, so balances are blank. '
            || 'Add it under `opening_balance.cash_codes`, as 0 if it was empty.',
            (select string_agg(cash_code, ', ' order by cash_code) from not_new)
        )
        when $opening_date::date is not null and exists (from gaps) then format(
            'There are no transactions for {}, between busy months, so balances are blank. '
            || 'Load them. If nothing moved then, list the month under `empty_months`.',
            (select string_agg(concat_ws(' in ', cash_code, strftime(month, '%B %Y')), ', ' order by month, cash_code) from gaps)
        )
    end as why_unknown
    from cash.boundary
)

-- Balances by account leave out what was on its way between two of them. A total is taken to include it.
select why_unknown, if(why_unknown is null, coalesce(
    $opening_total::decimal(38, 4),
    (select sum(opening_value) from cash.accounts) + (
        select coalesce(sum(change), 0) from cash.transfers_in_transit where is_in_cash and cash_date < $opening_date::date
    )
), null) as amount
from judged
