select bill_id, bill_unit_id, bill_number, bill_date, due_date, currency,
    balance_of(amount_due, disputed, $disputed_is_deducted) as balance,
    disputed_part(balance, bills.disputed, status) as disputed,
    pay_url, issued_by, closed_date, listed_in, listed_last, origin, changed_at,
    updated_at, file_id, if(was_due < amount_due, was_due_at, null) as was_less_at
{% if only %}
from (from {{ only }} qualify row_number() over (partition by bill_id order by revision desc, is_gone) = 1) as bills
{% else %}
from collections.bills as bills
{% endif %}
where is_open(amount_due, bills.disputed){{ " and not is_gone" if only }}
