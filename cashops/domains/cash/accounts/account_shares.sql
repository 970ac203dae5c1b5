select
    parameter, direction, cash_code, entity, sum(weight order by cash_date) as weight,
    sum(weight order by cash_date) / sum(sum(weight order by cash_date)) over (partition by parameter, direction) as share,
    coalesce(sum(other_weight order by cash_date)
        / nullif(sum(sum(other_weight order by cash_date)) over (partition by parameter, direction), 0), share) as other_share,
    coalesce(sum(other_amount) filter (cash_date > last_day(last_actual)), 0) as so_far
from cash.account_flows
cross join cash.boundary
left join cash.accounts using (cash_code)
group by parameter, direction, cash_code, entity
