select
    'bank' as ledger, line_id as unique_id, booking_date as cash_date, booking_date as post_date,
    signed_amount as amount, currency, cash_code, description, counterparty, reference, booking_date as recon_date,
    'cash' as status_kind, false as is_transfer, source_file, source_row, file_id,
    row_number() over (partition by file_id order by source_row, line_id) as line
from cash.bank_transactions
where cash_code in (select cash_code from cash.listed_accounts where transactions = 'bank')
    or line_id in (select line_id from cash.booked_lines where state = 'counted')
