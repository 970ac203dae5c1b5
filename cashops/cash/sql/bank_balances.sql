with closings as (
    select
        account_key, currency, last_date as balance_date,
        arg_max(account, position) as account, any_value(cash_code) as cash_code, min(first_date) as first_date,
        arg_max(closing_balance, position) as closing_balance, arg_max(source_file, position) as source_file,
        bool_and(coalesce(rolls_forward, true)) as rolls_forward, bool_or(opening_balance is not null) as has_opening
    from cash.bank_statements
    where closing_balance is not null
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
select closings.*, closing_balance - coalesce(moved, 0) as before_lines
from closings
asof left join running
    on running.account_key = closings.account_key and running.currency = closings.currency
    and booking_date <= balance_date
