select
    file_id, statement_no, line, booking_date, signed_amount, bank_wording(counterparty, description) as wording,
    bare(reference) as reference, bank_id, booked_at, corrects, is_deletion
from read_parquet($bank_line_files)
join cash.other_files as files using (reading)
semi join input_contested using (file_id, statement_no)
order by file_id, line
