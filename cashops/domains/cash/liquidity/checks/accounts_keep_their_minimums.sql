select format(
    '{} is forecast to fall below {} {} on {}, and to be lowest, at {}, on {}. {}',
    cash_code, shown(minimum_balance), currency, first_date, shown(lowest_balance), lowest_date,
    string_agg(
        case cover
            when 'transfer' then format('Move {} from {} by {}.', concat(shown(amount), in_currency), source, by_date)
            when 'draw' then format('Draw {} on {} by {}.', concat(shown(amount), in_currency), source, by_date)
            else format('No account or credit line can spare {}{}.', if(step > 1, 'the other ', ''), shown(amount))
        end, ' ' order by step
    )
) as problem
from (
    select *, if((select count(distinct currency) from cash.accounts) > 1, ' ' || currency, '') as in_currency
    from cash.account_shortfalls
)
group by cash_code, minimum_balance, currency, first_date, lowest_balance, lowest_date
order by first_date, cash_code
