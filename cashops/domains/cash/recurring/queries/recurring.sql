select
    payee, parameter, gl_account, pattern, state, is_confirmed, last_paid_on, last_paid,
    if(state in ('as_usual', 'changed', 'missing'), columns('^next_'), null)
from cash.recurring_payments
order by list_position(['missing', 'changed', 'stopped', 'as_usual', 'lapsed'], state) nulls last, last_paid, payee, recurring_id
