with loaded as not materialized (
    select files.file_id, files.ledger, parsed.* exclude (reading) replace (upper(cash_code) as cash_code)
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

select * from loaded where unique_id is not null
union all by name
select * from numbered
