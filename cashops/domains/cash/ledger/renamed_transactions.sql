select distinct
    ledger, source_id, row_ids.unique_id as id, cash_code,
    parse_filename(parse_dirpath(source_file)) as folder, suffix(id, ':' || source_id) as is_shared
from cash.row_ids
join cash.parsed_transactions using (file_id, line)
where source_id != id
