select format(
    '{} has {} set aside, and left out of every total. See cash.rejected_rows.', source_file, counted(count(*), 'row')
) as problem
from cash.rejected_rows
group by file_id, source_file
order by file_id
