-- The payees whose latest payments are far enough apart, and alike enough, to be worth a closer look.
with voided as (
    select ledger, transaction_id from cash.cleaned_transactions where is_reversal
),

marked as (
    select unique_id as marked_id from cash.one_offs where unique_id is not null
),

as_written as (
    select
        counterparty, if(counterparty is null, description, null) as description, gl_account, cash_date,
        sum(signed_amount) as amount, min(cash_code) as cash_code
    from cash.cleaned_transactions
    anti join voided using (ledger, transaction_id)
    cross join cash.boundary
    where excluded_reason is null and direction = 'outflow' and cash_date <= data_through
        and unique_id not in (from marked) and transaction_id not in (from marked)
    group by all
),

days as materialized (
    select
        payee_key(counterparty, description) as payee_key, gl_account, cash_date, sum(amount) as amount,
        min(coalesce(counterparty, description)) as payee, min(cash_code) as cash_code
    from as_written
    group by all
    having sum(amount) < 0 and payee_key is not null
),

latest as (
    select payee_key, gl_account, max(cash_date, 8) as dates, max_by(amount::double, cash_date, 8) as amounts
    from days
    group by all
    -- A ledger of under ten months may not yet hold a third quarterly payment.
    having count(*) >= 3 or (
        count(*) = 2 and max(cash_date) - min(cash_date) between 85 and 97
        and (select data_through - first_month < 300 from cash.boundary)
    )
),

candidates as (
    select payee_key, gl_account
    from latest
    where list_median(list_transform(dates[2:], lambda day, place: dates[place] - day)) >= 5
        and dates[1] >= (select data_through - 450 from cash.boundary)
        and least(typical_change(amounts, 1), typical_change(amounts, 2)) <= {{ most_change }}::double
    order by list_avg(amounts) / (dates[1] - dates[-1]), payee_key, gl_account
    limit {{ most_payees }}
)

select payee_key, gl_account, cash_date, amount, payee, cash_code
from days
where exists (
    from candidates
    where candidates.payee_key = days.payee_key and candidates.gl_account is not distinct from days.gl_account
)
