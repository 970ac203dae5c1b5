with loaded as not materialized (
    select
        files.file_id,
        files.ledger,
        parsed.* exclude (reading) replace (upper(cash_code) as cash_code),
        coalesce(post_date, issue_date) as cash_date
    from read_parquet($transaction_files) as parsed
    join cash.files using (reading)
),

-- Overrides refer to these ids, so this expression must never change. It leaves out what changes as a check clears.
hashed as (
    select
        *,
        left(md5(json_array(
            post_date, issue_date, amount::varchar, nullif(currency, $currency),
            cash_code, gl_account, description, counterparty, reference
        )), 16) as hash
    from loaded
    where unique_id is null
),

-- Equal rows of one file are numbered, so that both count, and so that overlapping files meet on the same ids.
numbered as (
    select * exclude (hash) replace (
        hash || '-' || row_number() over (partition by file_id, hash order by line) as unique_id
    )
    from hashed
)

select * from loaded where unique_id is not null
union all by name
select * from numbered
