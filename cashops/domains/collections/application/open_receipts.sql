with billing as (
    select least($as_of, max(coalesce(export_at, taken_at))::date) - $payment_hold_days::int as booked_until,
        min(coalesce(export_at, taken_at))::date as watched_from
    from input_bills_files
), advised as (
    select receipt_id as advice_id, list((reference, amount, memo) order by source_row) as advice
    from collections.remittances group by all
), by_bank_reference as (
    select receipt_id, advice from collections.received join advised on advice_id = bank_reference
    qualify count(*) over (partition by advice_id) = 1
)
select receipt_id, receipt_date, amount, currency, payer, payer_account, reference, source,
    receipt_date < booked_until as is_old, receipt_date > watched_from as is_watched, is_return,
    coalesce(advised.advice, by_bank_reference.advice) as advice
from collections.received
cross join billing
left join advised on advice_id = receipt_id
left join by_bank_reference using (receipt_id)
where receipt_date >= booked_until - 180
order by receipt_date, source desc, receipt_id
