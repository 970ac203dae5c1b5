-- The customers that each address is known to write for, and each `@domain` that only one account uses.
with known as (
    select bill_unit_id, contacts.email from collections.contacts as contacts join collections.units using (account_id)
    union all select bill_unit_id, email from collections.units
    union all select bill_unit_id, concat_ws(' ', email, cc) from collections.customer_details
), addresses as (
    select bill_unit_id, unnest(regexp_extract_all(lower(email), '[^\s<>,;"]+@[^\s<>,;"]+')) as address from known
), senders as (
    select bill_unit_id, unnest([address, '@' || split_part(address, '@', -1)]) as sender from addresses
)
select sender, list(distinct coalesce(payer_unit_id, bill_unit_id))
from senders semi join asked_senders using (sender) join collections.units using (bill_unit_id)
group by sender having sender not like '@%' or count(distinct account_id) = 1
