-- A payee that is a counterparty is decided there, where more is known of it.
select key as payee, list, entry_id
from outlook.links
join input_screening_hits using (counterparty_id)
where kind = 'payee' and relation = 'itself'
