-- Each entity's part of each line's forecast. What is on no line goes to the busiest entity.
select lower(parameter) as line, entity, sum(abs(amount)) / sum(sum(abs(amount))) over (partition by lower(parameter)) as share
from cash.account_forecast
where parameter is not null and entity is not null and amount != 0
group by lower(parameter), entity
union all
(select null, entity, 1 from cash.account_forecast where entity is not null group by entity order by sum(abs(amount)) desc, entity limit 1)
