-- A line that the rules exclude is a transfer too: it is left out because its other side is.
with moves as (
    select * exclude (excluded_reason), excluded_reason as reason from cash.cleaned_transactions where is_transfer
    union all by name
    select *, parameter as reason from cash.categorized_transactions where section = 'excluded'
)

select
    row_number() over (order by cash_date, ledger, unique_id) as side_no,
    ledger, unique_id, cash_date, cash_code, entity, reason, description, original_amount, moves.currency,
    signed_amount as amount, if(entity is null, null, coalesce(own_amount, original_amount)) as own_amount,
    source_file, source_row
from moves
join cash.accounts using (cash_code)
left join cash.entity_amounts using (ledger, unique_id)
where original_amount != 0 and (entity is not null or cash_date > (select data_through - 150 from cash.boundary))
