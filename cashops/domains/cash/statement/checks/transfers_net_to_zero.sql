with by_day as (
    select excluded_reason, cash_date, sum(amount) as amount
    from (
        select excluded_reason, cash_date, signed_amount as amount from cash.cleaned_transactions where is_transfer
        union all
        select excluded_reason, cash_date, -amount from cash.exchange_effects where kind = 'transfer'
    )
    group by all
),

running as (
    select
        *,
        sum(amount) over (partition by excluded_reason order by cash_date) as left_over,
        cash_date + $transfer_days::integer > least(
            (select data_through from cash.boundary), (select min(last_date) from cash.entity_ledgers where is_behind)
        ) as is_recent
    from by_day
)

-- The other side of a recent transfer may simply not have arrived.
select format(
    '"{}" leaves out a net {}, so one side of a transfer is missing or is being counted. '
    || 'It has not been level since {}. See cash.excluded_transactions.',
    excluded_reason, shown(sum(amount)), coalesce(max(cash_date) filter (left_over = 0)::varchar, 'the start')
) as problem
from running
group by excluded_reason
having not bool_or(is_recent and left_over = 0) and coalesce(sum(amount) filter (not is_recent), 0) != 0
order by problem
