with lines as not materialized (
    select account_key, parsed.*, statements.currency, file_id, last_date
    from read_parquet($bank_line_files) as parsed
    join cash.other_files as files using (reading)
    join cash.bank_statements as statements using (file_id, statement_no)
),

corrections as (
    select distinct account_key, currency, file_id, booking_date, last_date as corrected_on from lines where corrects is not null
),

-- These balances include a line that the bank has since withdrawn or corrected.
outdated as (
    select file_id, statement_no
    from lines
    semi join (from cash.bank_overlaps qualify not bool_or(is_shown) over (partition by movement_no)) using (file_id, line)
    anti join corrections using (file_id)
    union
    select statements.file_id, statement_no
    from cash.bank_statements as statements
    join corrections using (account_key, currency)
    where booking_date <= last_date and last_date < corrected_on
),

closings as (
    select
        account_key, currency, last_date as balance_date,
        arg_max(account, position) as account, any_value(cash_code) as cash_code, min(first_date) as first_date,
        arg_max(closing_balance, position) as closing_balance, arg_max(source_file, position) as source_file,
        bool_and(coalesce(rolls_forward, true)) as rolls_forward, bool_or(opening_balance is not null) as has_opening,
        arg_max((file_id, statement_no) in (select (file_id, statement_no) from outdated), position) as is_outdated
    from cash.bank_statements
    where closing_balance is not null and not is_withdrawn
    group by all
),

running as (
    select
        account_key, currency, booking_date,
        sum(sum(signed_amount)) over (partition by account_key, currency order by booking_date) as moved
    from cash.bank_transactions
    group by account_key, currency, booking_date
)

-- With every line in hand, each balance less the lines before it comes to the same figure.
select closings.* exclude (is_outdated), if(is_outdated, null, closing_balance - coalesce(moved, 0)) as before_lines
from closings
asof left join running
    on running.account_key = closings.account_key and running.currency = closings.currency
    and booking_date <= balance_date
