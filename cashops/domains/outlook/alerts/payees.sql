-- A bank's export has no column for the payee, so there the description stands for it. With nobody to find, none is needed.
with paid as (
    select coalesce(nullif(counterparty, ''), description) as payee, coalesce(counterparty, '') = '' as is_description
    from input_categorized_transactions
    where direction = 'outflow' and cash_date > $as_of::date - interval 12 month
    union all
    select supplier, false from input_payables
)
select payee, bool_and(is_description) as is_description
from paid
where payee != '' and (exists (from input_payment_holds) or exists (from input_watchlists))
group by payee
