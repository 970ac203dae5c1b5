select
    legs.ledger, transaction_id, leg_no, legs.gl_account, legs.amount, legs.description, legs.is_transfer,
    (1::bigint << 31) + row_number() over (partition by file_id order by merged.line, leg_no) as line
from cash.journal_legs as legs
join cash.merged_transactions as merged on (merged.ledger, merged.unique_id) = (legs.ledger, transaction_id)
