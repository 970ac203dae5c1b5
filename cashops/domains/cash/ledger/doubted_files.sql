-- Goes after row_keys.sql. The files that may give earlier ids to other rows. Nearly always there are none.
repeated as (
    select ledger, row_key from keyed group by all having count(*) > 1
),

compared as (
    select
        file_id, parse_dirpath(source_file) as folder, lag(parse_dirpath(source_file)) over earlier as folder_before,
        hash(cash_date, amount, cash_code, description, counterparty) as compared_values,
        compared_values = lag(compared_values) over earlier as is_alike
    from keyed
    semi join repeated using (ledger, row_key)
    join cash.files using (file_id, ledger, source_file)
    window earlier as (partition by ledger, row_key order by precedence)
    qualify folder_before is not null
)

-- Within a folder, a few edits are expected.
select file_id
from compared
group by file_id, folder, folder_before
having avg(is_alike::integer) < if(folder = folder_before, 0.9, 1)
