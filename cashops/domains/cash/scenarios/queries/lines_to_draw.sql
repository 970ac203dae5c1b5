select credit_line as label, [lower(credit_line)] as names, headroom, expires, rate, entity
from cash.credit_position
join cash.latest_rates using (currency)
