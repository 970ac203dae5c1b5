select covenant_tests.*, coalesce(rate, 1) as rate
from cash.covenant_tests
left join cash.entities using (entity)
left join cash.latest_rates using (currency)
where not is_actual and figure is not null
order by entity nulls first, covenant, cash_date
