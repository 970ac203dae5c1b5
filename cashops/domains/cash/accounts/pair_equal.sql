-- Equal amounts that are `shift` days apart. Where there are several, the first goes with the first.
insert into pairs
with numbered as (
    select
        side_no, amount < 0 as is_out,
        (
            reason, currency, abs(original_amount), if(getvariable('within_entity'), entity, null),
            cash_date + if(is_out, getvariable('shift'), 0)::integer
        ) as likeness,
        row_number() over (partition by likeness, is_out order by side_no) as turn
    from cash.unpaired_sides as sides
    anti join pairs using (side_no)
)

select one.side_no, other.side_no, false
from numbered as one
join numbered as other using (likeness, turn)
where one.is_out != other.is_out
