with wanted as materialized (select bill_unit_id from input_wanted),
{% include "standing.sql" %},
{% include "circumstances.sql" %},
listed as (
    select debtor as bill_unit_id, currency,
        list((
            bill_id, coalesce(bill_number, bill_id), debts.bill_unit_id, bill_date, due_date, balance, disputed, pay_url,
            issued_by
        ) order by due_date, bill_id) as bills
    from debts group by debtor, currency
), balances as (
    select bill_unit_id, list((
        currency, verdict, profile, entry_days, exit_amount, enters_on, overdue_amount, disputed_amount, credit_amount,
        paid_to_date, written_off_to_date, bills_digest, coalesce(bills, [])
    ) order by currency) as balances
    from standing left join listed using (bill_unit_id, currency) group by bill_unit_id
), filtered as (
    select bill_unit_id,
        {% with is_suspended = false %}{% include "filters.sql" %}{% endwith %} as filtered_by,
        {% with is_suspended = true %}{% include "filters.sql" %}{% endwith %} as filtered_by_if_suspended
    from concerned
)
select circumstances.* exclude (account_status, unit_status, exempt, pays_for_itself),
    filtered_by, filtered_by_if_suspended, hash(circumstances, $policy_digest)::varchar as digest, balances
from circumstances join filtered using (bill_unit_id) left join balances using (bill_unit_id)
