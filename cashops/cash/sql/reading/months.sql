with banks as (
    select month, count(*) filter (unexplained != 0) as differing, count(unexplained) as proved
    from cash.proof_of_cash
    group by all
)

select
    month,
    case
        when closed_by is null then if(is_provisional, 'provisional', 'open')
        when month in (select month from cash.restatements) then 'restated'
        else 'closed'
    end as state,
    net_change, closing_cash,
    case
        when differing > 0 then counted(differing, 'account') || ' unexplained'
        when proved > 0 then counted(proved, 'account') || ' proved'
        else 'not proved'
    end as bank,
    closed_by, closed_at
from cash.cash_position_monthly
left join pinned_closed using (month)
left join banks using (month)
where is_actual
order by month desc
