select
    week, min(cash_date) as first_day, max(cash_date) as last_day,
    arg_min(closing_cash - inflows - outflows, cash_date) as opening_cash,
    sum(inflows) as inflows, sum(outflows) as outflows,
    arg_max(closing_cash, cash_date) as closing_cash, min(closing_cash - restricted_cash) as lowest_cash
from cash.cash_position_daily
group by week
order by week
