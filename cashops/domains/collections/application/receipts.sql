with recursive found as (
    select receipt_id, min(state) as state, min(reason) as reason, sum(amount) filter (state = 'applied') as applied,
        if(count(distinct bill_unit_id) filter (bill_id is not null) > 0, arg_min(bill_unit_id, bill_id),
            if(count(distinct bill_unit_id) = 1, min(bill_unit_id), null)) as bill_unit_id,
        min(currency) as billed_in,
        -- Whether its own invoices show it. Null unless it is applied.
        bool_and(unbooked(amount, coalesce(balance, 0), balance_after, is_booked) = 0) filter (state = 'applied') as is_shown
    from (
        from collections.receipt_matches
        union all by name
        select receipt_id, state, reason, bill_unit_id, bill_id, currency, amount, balance_after, is_booked
        from input_applications
        where state = 'applied' and receipt_id not in (select receipt_id from collections.receipt_matches)
    )
    left join (select bill_id, balance from collections.open_bills) using (bill_id)
    group by receipt_id
), placed as materialized (
    select received.* exclude (bank_reference, is_return, currency), coalesce(currency, billed_in, $currency) as currency,
        coalesce(state, 'earlier') as state, coalesce(reason, 'Billing has had time to book it.') as reason, bill_unit_id,
        if(state in ('applied', 'proposed', 'unapplied', 'duplicate', 'unidentified'), amount - coalesce(applied, 0), 0)
            ::decimal(18, 4) as unapplied_amount, is_shown
    from collections.received as received left join found using (receipt_id)
), in_billing as (
    -- Billing has a payment of that sum and its invoices show it, or it lists the sum as a credit.
    select 'payment' as kind, payment_id as entry_id, bill_unit_id, abs(amount) as amount, payment_date as day
    from collections.payments
    semi join placed using (bill_unit_id) anti join collections.unreflected_payments using (payment_id)
    union all
    select 'credit', bill_id, bill_unit_id, -balance, coalesce(bill_date, due_date) from collections.open_bills
    semi join placed using (bill_unit_id) where balance < 0
), candidates as (
    -- A receipt that its invoices show has the first claim, and then the nearest in date.
    select receipt_id, kind, entry_id, in_billing.amount = placed.amount as is_whole,
        row_number() over (order by is_shown is not true, abs(day - receipt_date), receipt_date, receipt_id, entry_id) as turn
    from placed join in_billing on in_billing.bill_unit_id = placed.bill_unit_id
        and in_billing.amount in (placed.amount, unapplied_amount)
        -- An earlier entry is other money if the receipt's invoices still stand.
        and day between receipt_date - if(is_shown is false, 0, 3) and receipt_date + 14
    -- What has come off invoices is not a credit as well.
    where state != 'copy' and not (kind = 'credit' and is_shown is true and in_billing.amount != unapplied_amount)
), pairing as (
    -- An entry is one receipt's, and a receipt has one of each kind at most. Each round pairs those that are each
    -- other's first choice, and leaves the others to the next.
    select *, false as is_pair from candidates
    union all
    select *, turn = min(turn) over (partition by kind, receipt_id) and turn = min(turn) over (partition by kind, entry_id)
    from (
        select * exclude (is_pair) from pairing
        qualify not (bool_or(is_pair) over (partition by kind, receipt_id) or bool_or(is_pair) over (partition by kind, entry_id))
    )
), booked as (
    select receipt_id, bool_or(is_whole) as is_whole from pairing where is_pair group by receipt_id
), billing as (
    select least($as_of, max(coalesce(export_at, taken_at))::date) - $payment_hold_days::int as booked_until
    from input_bills_files
)
select placed.* exclude (is_shown), coalesce(is_whole, false) as is_in_billing,
    unapplied_amount > 0 and is_whole is null and (state != 'applied' or receipt_date >= booked_until)
        -- Billing may have put it to other invoices, or have booked other money of that sum and missed this. Time does
        -- not tell which, so only its invoices or a person end the doubt.
        or is_in_billing and is_shown is false as is_waiting
from placed cross join billing left join booked using (receipt_id)
order by receipt_date, receipt_id
