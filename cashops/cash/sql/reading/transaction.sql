select ledger, unique_id, cash_date, signed_amount, stream, gl_account, parameter, rule_id, reason as left_out_by,
    source_file, source_sheet, source_row, transaction_id
from (
    from cash.categorized_transactions where section != 'excluded' union all by name from cash.excluded_transactions
) where $id in (unique_id, transaction_id) order by ledger, cash_date, unique_id
