-- A one-off that names its transaction is already left out of `payee_days`.
select distinct cash_date, gl_account
from cash.categorized_transactions as entries
semi join cash.one_offs on one_offs.date = cash_date and one_offs.parameter = entries.parameter
where direction = 'outflow'
order by all
