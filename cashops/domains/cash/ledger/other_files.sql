select file_id, source_file, arrived_at, reading
from cash.files
where feed not in ('cash/transactions', 'cash/history', 'cash/gl_distributions')
