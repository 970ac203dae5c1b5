select
    parsed.* exclude (reading, line), source_file, file_id,
    regexp_replace(split_part(source_file, '/', 3), '\.\w{3,7}$', '') as file_name
from read_parquet($budget_files) as parsed
join cash.other_files as files using (reading)
