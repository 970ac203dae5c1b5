-- Goes after a step `days`. The ledger gives each balance as far as it reaches, and the forecast from there.
edge as (
    select data_through, is_provisional, greatest(data_through, last_day(last_actual)) as last_booked from cash.boundary
),

ahead as (
    select
        cash_code, cash_date, sum(sum(account_amount)) over so_far as moved, sum(sum(amount)) over so_far as booked
    from cash.account_forecast
    group by cash_code, cash_date
    window so_far as (partition by cash_code order by cash_date)
),

wanted as (
    select accounts.*, entities.currency as own_currency, days.cash_date, least(days.cash_date, last_booked) as booked_to,
        days.cash_date <= if(is_provisional, data_through, last_booked) as is_actual
    from cash.accounts
    left join cash.entities using (entity)
    cross join days
    cross join edge
)

select
    wanted.cash_code, entity, wanted.currency, wanted.cash_date, is_actual, restricted, minimum_balance,
    booked.balance + coalesce(ahead.moved, 0) as balance,
    booked.value + coalesce(ahead.booked, 0) as value,
    case own_currency
        when wanted.currency then booked.balance + coalesce(ahead.moved, 0)
        when $currency then booked.value + coalesce(ahead.booked, 0)
        else unconverted(booked.value + coalesce(ahead.booked, 0), rate)
    end as own_value
from wanted
asof join cash.account_days as booked on booked.cash_code = wanted.cash_code and booked.cash_date <= booked_to
asof left join ahead on ahead.cash_code = wanted.cash_code and ahead.cash_date <= if(is_actual, date '1000-01-01', wanted.cash_date)
asof left join cash.rates on rates.currency = own_currency and rates.date <= booked_to
where booked.balance is not null
