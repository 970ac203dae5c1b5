select
    files.file_id,
    files.ledger,
    files.source_file,
    parsed.* exclude (reading, legal_entity) replace (upper(cash_code) as cash_code),
    coalesce(post_date, issue_date) as cash_date
from read_parquet($transaction_files) as parsed
join cash.files using (reading)
