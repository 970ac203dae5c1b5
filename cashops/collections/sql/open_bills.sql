select bill_id, bill_unit_id, bill_number, bill_date, due_date, currency,
    balance_of(amount_due, disputed, $disputed_is_deducted) as balance, disputed_part(balance, bills.disputed) as disputed,
    listed_in, listed_last
from collections.bills as bills
where is_open(amount_due, bills.disputed)
