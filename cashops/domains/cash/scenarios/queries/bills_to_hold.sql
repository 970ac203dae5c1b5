select bill_key as label, [lower(bill_key), lower(bill_id), lower(supplier)] as names, cash_date, payments.value,
    payments.entity, bill_id
from cash.bill_payments as payments
join cash.payables using (bill_key)
