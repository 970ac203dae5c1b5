with made as (
    select currency, promises.state, amount, paid
    from collections.promises join collections.collection_records using (record_id)
    where promises.state != 'cancelled'
    union all
    -- A plan of one instalment is a promise that needs no record.
    select currency, state, amount, paid from input_plan_outcomes
    union all
    select currency, promise_state(state, paid, bill_unit_id in (select bill_unit_id from collections.holds)), amount, paid
    from collections.instalments anti join input_plan_outcomes using (plan_id)
    qualify count(*) over (partition by plan_id) = 1
)
select currency, count(*) as promises, count(*) filter (state = 'open') as open,
    count(*) filter (state = 'kept') as kept, count(*) filter (state = 'partly_kept') as partly_kept,
    count(*) filter (state = 'broken') as broken, sum(amount) as promised_amount,
    sum(least(paid, amount)) as paid_amount, round(kept / nullif(kept + partly_kept + broken, 0), 4) as share_kept
from made
group by currency
