select format(
    'The bank took back {} on {}, and it is not clear whose. If it was receipt {}, undo that (`cashops collections unapply`).',
    shown(-debit.amount), debit.receipt_date, string_agg(paid.receipt_id, ' or ' order by paid.receipt_id)
) as problem
from collections.receipts as debit
semi join (from collections.received where is_return) as marked on marked.receipt_id = debit.receipt_id
join collections.receipts as paid on paid.amount = -debit.amount and paid.state = 'applied'
    and paid.receipt_date between debit.receipt_date - 60 and debit.receipt_date
where debit.state = 'unidentified' and debit.amount < 0
group by debit.receipt_id, debit.amount, debit.receipt_date
order by all
