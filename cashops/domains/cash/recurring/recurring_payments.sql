with latest as (
    select *, count(*) over own as payments, min(paid_on) over own as first_paid_on
    from cash.recurring_days
    where paid_on is not null
    window own as (partition by recurring_id)
    qualify due_date = max(due_date) over own
),

lines as (
    select recurring_id, arg_min(parameter, (flows.amount, parameter)) as parameter
    from cash.recurring_flows as flows
    join latest using (recurring_id)
    where cash_date = paid_on
    group by all
),

since as (
    select
        recurring_id, min(days.due_date) as next_due, arg_min(days.amount, days.due_date) as next_amount,
        count(*) filter (days.late_after < if(is_behind, last_date, data_through)) as missed,
        max(if(is_behind, last_date, data_through) - days.due_date) as days_overdue
    from cash.recurring_days as days
    join latest using (recurring_id)
    cross join cash.boundary
    left join cash.accounts on accounts.cash_code = days.cash_code
    left join cash.entity_ledgers using (entity)
    where days.due_date > latest.due_date
    group by all
),

-- Left to the models, one that is over would be forecast again, on top of whatever took its place.
lapsed as (
    select recurring_id
    from latest as old
    join lines as line using (recurring_id)
    join since using (recurring_id)
    cross join cash.boundary
    where exists (
        from latest as heir join lines using (recurring_id) where parameter = line.parameter and heir.first_paid_on > old.paid_on
    ) or (
        days_overdue > 92
        -- One that began within the last year of a longer ledger may be back next season.
        and not (data_through - first_month >= 360 and first_paid_on > greatest(first_month + 45, data_through - 395))
    )
),

-- A row that names the account beats one that does not.
decided as (
    select recurring_id, arg_min(status, (recurring.gl_account is null, source_row)) as status
    from latest
    join cash.recurring
        on payee_key in (party_key(recurring.payee), payee_key(null, recurring.payee))
        and coalesce(account_key(recurring.gl_account) = account_key(latest.gl_account), recurring.gl_account is null)
    group by all
)

select
    recurring_id, payee, parameter, gl_account, pattern,
    case
        when status in ('ended', 'ignored') then status
        when missed >= 2 and status is null then if(recurring_id in (from lapsed), 'lapsed', 'stopped')
        when missed >= 1 then 'missing'
        when is_changed then 'changed'
        else 'as_usual'
    end as state,
    coalesce(status = 'confirmed', false) as is_confirmed,
    payments, paid_on as last_paid_on, paid as last_paid, coalesce(amount, paid) as last_expected, next_due, next_amount
from latest
join lines using (recurring_id)
left join since using (recurring_id)
left join decided using (recurring_id)
order by recurring_id
