select
    line_id, account, account_key, cash_code, booking_date, value_date, signed_amount, currency,
    description, counterparty, reference, bank_id, statements.source_file, parsed.source_row, file_id
from read_parquet($bank_line_files) as parsed
join cash.other_files as files using (reading)
join cash.bank_statements as statements using (file_id, statement_no)
join (from cash.bank_line_ids where known_as = line_id) using (file_id, line)
