select
    sides.* exclude (side_no),
    case
        when other.side_no is null and sides.cash_date > least(data_through, others_through) - $transfer_days::integer then 'in_transit'
        when other.side_no is null then 'one_sided'
        when other.entity is not distinct from sides.entity then 'own'
        else 'paired'
    end as state,
    other.cash_code as other_code, other.entity as other_entity, other.cash_date as other_date,
    if(not is_batch and sides.side_no > other.side_no, nullif(sides.amount + other.amount, 0), null) as difference,
    if(not is_batch and sides.side_no > other.side_no and state = 'own', nullif(sides.own_amount + other.own_amount, 0), null)
        as own_difference
from cash.unpaired_sides as sides
cross join cash.boundary
left join (
    select entities.entity as owner, min(last_date) as others_through
    from cash.entities
    join cash.entity_ledgers as late on is_behind and late.entity != entities.entity
    group by all
) on owner = sides.entity
left join pairs using (side_no)
left join cash.unpaired_sides as other on other.side_no = other_no
