with grouped as (
    select
        gl_account,
        if(gl_account is null, coalesce(counterparty, description), null) as payee,
        count(*) as transactions,
        sum(abs(signed_amount)) as gross_amount,
        sum(signed_amount) as net_amount,
        min(cash_date) as first_date,
        max(cash_date) as last_date,
        min((-abs(signed_amount), coalesce(description, counterparty)))[2] as example
    from cash.unmatched_transactions
    group by all
)

select row_number() over (order by gross_amount desc, gl_account, payee) as rank, *
from grouped
order by rank
