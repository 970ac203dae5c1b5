-- As `activity`, for each entity.
select entity, cash_date, count(*) as rows
from cash.cleaned_transactions
anti join cash.booked_lines on ledger = 'bank' and transaction_id = line_id
left join cash.accounts using (cash_code)
where moves_cash
group by all
order by cash_date, entity
