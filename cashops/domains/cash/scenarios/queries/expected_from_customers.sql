select account_id, currency, expected_on as cash_date, sum(expected) as expected
from outlook.expected_receipts
where expected_on is not null and account_id is not null
    and coalesce(list_contains($accounts::varchar[], lower(account_id)), true)
group by all
