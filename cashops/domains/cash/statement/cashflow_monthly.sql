select
    month_of(cash_date) as month, parameter, section, direction, sum(amount) as amount,
    is_incomplete(month, trained_through, last_actual) as is_provisional
from cash.cashflow_daily
cross join cash.boundary
where month_of(cash_date) <= last_actual
group by month, parameter, section, direction, trained_through, last_actual
order by month, parameter, direction
