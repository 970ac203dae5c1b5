-- Rows made by hand come from the overrides, so any of their cells may differ.
select unique_id
from wanted
full join cash.categorized_transactions as held using (ledger, unique_id)
where wanted.rule_id is distinct from held.rule_id
    or wanted.rule_type is distinct from held.rule_type
    or wanted.parameter is distinct from held.parameter
    or wanted.section is distinct from held.section
    or held.rule_type = 'OVERRIDE_MONTH'
union
select unique_id from changed_cleaned_transactions
