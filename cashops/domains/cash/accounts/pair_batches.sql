-- Several sides of one day that cancel, as when one payment funds two accounts. Each goes with the largest opposite.
insert into pairs
select
    side_no,
    if(amount < 0, arg_max(side_no, (amount, side_no)) over batch, arg_min(side_no, (amount, side_no)) over batch),
    true
from cash.unpaired_sides as sides
anti join pairs using (side_no)
window batch as (partition by reason, cash_date, currency, if(getvariable('within_entity'), entity, null))
qualify sum(original_amount) over batch = 0
