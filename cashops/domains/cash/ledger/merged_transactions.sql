-- A row that names no account is the only account's.
with parsed as not materialized (
    select * replace (
        coalesce(cash_code, (select min(cash_code) from cash.named_accounts having count(*) = 1)) as cash_code
    )
    from cash.parsed_transactions
)

select parsed.* replace (coalesce(parsed.currency, listed_accounts.currency, $currency) as currency)
from parsed
anti join cash.replaced_rows using (file_id, line)
left join cash.listed_accounts using (cash_code)
union all by name
from cash.rows_from_bank
