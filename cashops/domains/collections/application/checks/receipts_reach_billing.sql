select format(
    'Notices are held for {} whose invoices do not show a receipt of over a week ago, such as {} from {}. Book it in '
        'billing, say what it pays (`cashops collections receipts`), or say that the debt stands (`release`).',
    counted(count(distinct bill_unit_id), 'customer'), shown(arg_min(amount, (receipt_date, receipt_id))),
    arg_min(coalesce(payer, bill_unit_id), (receipt_date, receipt_id))
) as problem
from collections.receipts
semi join (from collections.holds where kind = 'receipt') using (bill_unit_id)
where receipt_date < $as_of - 7 and (
    is_waiting or receipt_id in (select receipt_id from collections.cash_applications where unbooked_amount > 0)
)
having count(*) > 0
