select plan_id, promise_state(state, paid, bill_unit_id in (select bill_unit_id from collections.holds)) as outcome, paid
from collections.instalments anti join input_plan_outcomes using (plan_id)
qualify count(*) over (partition by plan_id) = 1 and outcome != 'open'
order by plan_id
