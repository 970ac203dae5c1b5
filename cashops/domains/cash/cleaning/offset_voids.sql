select distinct voided.ledger, voided.unique_id
from (from cash.merged_transactions where status_kind = 'void' and void_date is null and reference is not null) as voided
semi join (from cash.merged_transactions where status_kind = 'cash') as other
    on (other.ledger, other.reference, other.amount) = (voided.ledger, voided.reference, -voided.amount)
    and other.cash_code is not distinct from voided.cash_code
