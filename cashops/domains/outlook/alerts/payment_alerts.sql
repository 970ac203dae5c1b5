with paid as (
    select
        cash_date, ledger, unique_id, coalesce(nullif(counterparty, ''), description) as payee, currency,
        -original_amount as amount, source_file, source_row
    from input_categorized_transactions
    where direction = 'outflow' and cash_date > $as_of::date - interval 12 month
),
held as (
    select
        payee, cash_date, min(counterparty_id) as counterparty_id, arg_min(legal_name, counterparty_id) as legal_name,
        string_agg(distinct reason, ' ' order by reason) as reasons
    from (select distinct payee, cash_date from paid)
    join outlook.payee_holds using (payee)
    where coalesce(cash_date >= since, true) and coalesce(cash_date <= "until", true)
    group by payee, cash_date
)
from paid
join held using (payee, cash_date)
order by cash_date, ledger, unique_id
