with in_ledger as (
    select cash_code, if(min(currency) = max(currency), min(currency), null) as only_currency
    from cash.cleaned_transactions
    where cash_code is not null
    group by all
),

known as (
    select
        cash_code, name, coalesce(listed.currency, only_currency, $currency) as currency, bank_account,
        coalesce(entity, (select min(entity) from cash.entities having count(*) = 1)) as entity,
        bank, coalesce(restricted, false) as restricted, minimum_balance, funded_from,
        -- With only one account, the total is that account's.
        case
            when count(*) over () = 1 and coalesce(listed.currency, only_currency, $currency) = $currency
            then $opening_total::decimal(38, 4)
        end as total,
        coalesce(opening.amount, total) as amount
    from in_ledger
    full join cash.listed_accounts as listed using (cash_code)
    full join input_opening_amounts as opening using (cash_code)
),

dated as (
    select known.*, coalesce(of_account.stated_on, of_entity.stated_on) as stated_on
    from known
    left join input_opening_dates as of_account on of_account.whose = cash_code
    left join input_opening_dates as of_entity on of_entity.whose = upper(entity)
),

-- A balance of another day is rolled to the common one.
rolled as (
    select
        cash_code,
        sum(if(dated.currency = $currency, signed_amount, original_amount) * if(cash_date < stated_on, -1, 1)) as moved
    from dated
    join cash.cleaned_transactions using (cash_code)
    where moves_cash and (cash_date < stated_on) != (cash_date < $opening_date::date)
    group by all
)

select
    cash_code, name, known.currency, bank_account, entity, bank, restricted, minimum_balance, funded_from,
    amount as opening_amount,
    case
        when known.currency = $currency or amount = 0 then amount
        when $opening_date::date - rates.date <= $rate_age_days then converted(amount, rate)
    end as opening_value
from (select dated.* replace (amount + coalesce(moved, 0) as amount), $opening_date::date as day from dated left join rolled using (cash_code)) as known
asof left join cash.rates on rates.currency = known.currency and rates.date <= known.day
