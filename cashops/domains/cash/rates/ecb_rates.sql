select date, currency, arg_max(per_euro, file_id) as per_euro, arg_max(source_file, file_id) as source_file
from read_parquet($rate_files)
join cash.other_files as files using (reading)
group by all
