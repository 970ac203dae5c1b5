-- The sides of such a transfer are valued at different rates, so they are only near each other.
insert into pairs
with unpaired as materialized (
    from cash.unpaired_sides as sides anti join pairs using (side_no)
),

near as (
    select
        sent.side_no as sent_no, received.side_no as received_no,
        (abs(shift), abs(sent.amount + received.amount)) as distance
    from (from unpaired where amount < 0) as sent
    cross join unnest(generate_series(-$transfer_days, $transfer_days)) as generated (shift)
    join (from unpaired where amount > 0) as received
        on received.cash_date = sent.cash_date + shift::integer and received.reason = sent.reason
    where received.currency != sent.currency and abs(sent.amount + received.amount) <= abs(sent.amount) * 0.1
    qualify row_number() over (partition by sent_no order by distance, received_no) = 1
        and row_number() over (partition by received_no order by distance, sent_no) = 1
)

select unnest([sent_no, received_no]), unnest([received_no, sent_no]), false from near
