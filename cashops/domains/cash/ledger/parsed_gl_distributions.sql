with loaded as not materialized (
    select
        files.file_id, files.ledger, files.source_file, parse_filename(parse_dirpath(files.source_file)) as folder,
        parsed.* exclude (reading) replace (upper(cash_code) as cash_code)
    from read_parquet($leg_files) as parsed
    join cash.files using (reading)
),

-- Overrides refer to these ids, so this expression must never change.
hashed as (
    select
        *,
        left(md5(json_array(transaction_id, gl_account, amount::varchar, post_date, cash_code, description)), 16) as hash
    from loaded
    where unique_id is null
),

numbered as (
    select * exclude (hash) replace (
        hash || '-' || row_number() over (partition by file_id, hash order by line) as unique_id
    )
    from hashed
)

-- A leg follows a transaction that was renamed. Where the id is shared, it has to be of the same account or in a folder of the same name.
select legs.* exclude (folder, status_kind, is_transfer, batch, part) replace (
    coalesce(renamed.id, legs.transaction_id) as transaction_id,
    concat(if(is_shared, left(renamed.id, -length(source_id)), ''), legs.unique_id) as unique_id
)
from (from loaded where unique_id is not null union all by name from numbered) as legs
left join cash.renamed_transactions as renamed
    on renamed.ledger = legs.ledger and renamed.source_id = legs.transaction_id
    and (not is_shared or renamed.cash_code = legs.cash_code or renamed.folder = legs.folder)
