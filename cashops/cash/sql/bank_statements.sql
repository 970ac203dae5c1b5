with statements as (
    select
        parsed.* exclude (line, reading), files.file_id, files.source_file, coalesce(bare(account), account) as account_key
    from read_parquet($statement_files) as parsed
    join cash.files using (reading)
),

mapping as (
    select account_key, statements.currency, min((listed.currency is null, cash_code))[2] as cash_code
    from statements
    join cash.listed_accounts as listed
        on bare(bank_account) = account_key and coalesce(listed.currency = statements.currency, true)
    group by all
)

select *, opening_balance + net_change = closing_balance as rolls_forward
from statements
left join mapping using (account_key, currency)
