-- A child's bills that its payer's already include are left out, so that nothing counts twice.
select currency, count(*) filter (open_amount > 0) as owing_units, count(*) filter (overdue_amount > 0) as overdue_units,
    sum(open_amount - overdue_amount) as not_yet_due,
    sum(columns([
        'overdue_1_30', 'overdue_31_60', 'overdue_61_90', 'overdue_over_90', 'overdue_amount', 'disputed_amount',
        'credit_amount', 'open_amount', 'billed_to_date', 'billed_90_days', 'bills_without_total', 'written_off_to_date'
    ]))
from collections.bill_summaries
anti join (from collections.units where debtor_unit_id is null) using (bill_unit_id)
group by currency
