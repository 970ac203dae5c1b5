with start as (
    select first_day, opening_cash from cash.cash_position_weekly where week = 1 and opening_cash is not null
),

proofs as (
    from cash.proof_of_cash
    where currency = $currency and bank_balance is not null
    qualify row_number() over (partition by cash_code order by month desc) = 1
),

lines (step, line, amount) as (
    select 1, 'At the bank, by its latest statements', sum(bank_balance) from proofs
    union all
    select 2, 'Payments in the books that have not cleared', sum(outstanding_payments) from proofs
    union all
    select 3, 'Deposits in transit', sum(deposits_in_transit) from proofs
    union all
    select 4, 'At the bank, and not yet in the books', -sum(bank_only_items) from proofs
    union all
    select 5, 'Unexplained', -sum(unexplained) from proofs
    union all
    select 6, 'Booked since those statements', sum(amount)
    from cash.reconciliation_items
    join proofs using (cash_code)
    where side = 'book' and item_date > proof_date and item_date < (select first_day from start)
    union all
    select 7, 'Transfers from those accounts, which the statement leaves out', -sum(signed_amount)
    from cash.cleaned_transactions
    semi join proofs using (cash_code)
    where excluded_reason is not null and moves_cash and cash_date >= $opening_date::date
        and cash_date < (select first_day from start)
    union all
    select 8, 'Moved to investments outside the ledger', -sum(amount)
    from cash.overrides
    where type = 'OVERRIDE_MONTH' and last_day(month) >= $opening_date::date
        and last_day(month) < (select first_day from start)
)

select step, line, amount from lines, start where amount != 0
union all
select
    9, 'Accounts with no statement, or in another currency',
    opening_cash - (select coalesce(sum(amount), 0) from lines) as rest
from start
where rest != 0
union all
select 10, format('Book cash at the end of {}', first_day - 1), opening_cash from start
order by step
