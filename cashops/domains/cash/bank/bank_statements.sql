with parsed as (
    select
        parsed.* exclude (line, reading, cash_code), upper(parsed.cash_code) as named_code,
        files.file_id, files.source_file
    from read_parquet($statement_files) as parsed
    join cash.other_files as files using (reading)
),

-- One that gives no currency has that of its account.
currencies as (
    select bare(bank_account) as account_key, min(coalesce(currency, $currency)) as listed_currency
    from cash.listed_accounts
    group by all
    having count(*) = 1
),

-- One that names its cash code takes that code's bank number, and so meets its statements in other formats.
statements as (
    select
        parsed.* replace (
            case
                when parsed.currency != 'XXX' then parsed.currency
                when named_code is not null then coalesce(listed.currency, $currency)
                else coalesce(listed_currency, 'XXX')
            end as currency
        ),
        if(named_code is null, coalesce(bare(account), account), coalesce(bare(bank_account), 'code:' || named_code))
            as account_key
    from parsed
    left join currencies on currencies.account_key = bare(account)
    left join cash.listed_accounts as listed on listed.cash_code = named_code
),

mapping as (
    select account_key, statements.currency, min((listed.currency is null, cash_code))[2] as mapped_code
    from statements
    join cash.listed_accounts as listed
        on bare(bank_account) = account_key and coalesce(listed.currency = statements.currency, true)
    group by all
),

openings as (
    select account_key, currency, opening_balance as closing_balance, max(last_date) as opened_on
    from statements
    group by all
)

select
    * exclude (named_code, mapped_code, opened_on),
    coalesce(named_code, mapped_code) as cash_code,
    opening_balance + net_change = closing_balance as rolls_forward,
    -- A later day's statement opens where this one closes, so this one is the bank's last word on its day.
    coalesce(opened_on > last_date, false) as is_continued,
    -- A correction or deletion withdraws what the bank had reported of that day until then.
    count(*) filter (action != 'add') over (
        partition by account_key, currency, format, last_date
        order by issued_at nulls first, issue_no, file_id, document, action != 'add'
        groups between 1 following and unbounded following
    ) > 0 as is_withdrawn
from statements
left join mapping using (account_key, currency)
left join openings using (account_key, currency, closing_balance)
