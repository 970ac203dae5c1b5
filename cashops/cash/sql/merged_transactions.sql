select
    parsed.* replace (coalesce(parsed.currency, listed_accounts.currency, $currency) as currency),
    files.source_file
from cash.parsed_transactions as parsed
anti join cash.replaced_rows using (file_id, line)
join cash.files using (file_id)
left join cash.listed_accounts using (cash_code)
union all by name
select
    'bank' as ledger, line_id as unique_id, booking_date as cash_date, booking_date as post_date,
    signed_amount as amount, currency, cash_code, description, counterparty, reference, booking_date as recon_date,
    source_file, source_row, file_id,
    row_number() over (partition by file_id order by source_row, line_id) as line
from cash.bank_transactions
where cash_code in (select cash_code from cash.listed_accounts where transactions = 'bank')
