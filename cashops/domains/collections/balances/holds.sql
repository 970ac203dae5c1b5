with conflicts as (
    select feed, "key", kind, version ->> 'bill_unit_id' as bill_unit_id, version ->> 'account_id' as account_id
    from (select *, unnest([change_version, snapshot_version]) as version from collections.merge_conflicts where holds)
), conflicted as (
    select bill_unit_id, feed, "key" from conflicts where bill_unit_id is not null
    union
    select units.bill_unit_id, feed, "key"
    from conflicts join collections.units using (account_id) where conflicts.bill_unit_id is null
), exported as not materialized (
    -- Where changes cover a bill, an export that lacks it is a conflict.
    from collections.open_bills where balance > 0 and origin = 'snapshot'
), doubted as (
    -- Where an export may lack bills because they were paid, but cannot be trusted to close them.
    select listing.file_id as listed_in, later.export_id, later.source_file, later.mode, later.taken_at,
        later.export_rank > listing.export_rank as is_newer
    from input_bills_files as listing
    join collections.exports as later on later.ledger = listing.ledger and later.export_id != listing.export_id
    where later.mode != 'partial' and if(
        later.export_rank > listing.export_rank,
        later.mode != 'complete',
        later.export_id > listing.file_id and not (later.is_dated and listing.is_dated)
    )
), lacking as (
    select bill_unit_id, bill_id, export_id, source_file, mode
    from doubted join exported using (listed_in)
    where (is_newer or export_id > listed_last) and (file_id = listed_in or changed_at <= taken_at or not is_newer)
    union all
    -- A bill that only a Debezium snapshot has read.
    select bill_unit_id, bill_id, later.export_id, later.source_file, later.mode
    from (from exported where listed_in is null)
    join input_bills_files as own using (file_id)
    join collections.exports as later on later.ledger = own.ledger and later.mode in ('unset', 'unsure')
    where later.taken_at > changed_at
    union all
    select bill_unit_id, bill_id, later.file_id, later.source_file, 'stream'
    from input_bills_files as later
    join input_bills_files as own on own.ledger = later.ledger and later.snapshot_began_at is not null
    join exported on exported.file_id = own.file_id
    where greatest(changed_at, own.export_at) < later.snapshot_began_at and (later.snapshot_is_whole or listed_in is null)
), vanished as (
    select bill_unit_id, bill_id, arg_max(lacking, export_id) as export from lacking group by all
), unanswered_advices as (
    -- An advice often comes before its money, or calls it by a number that the bank does not, or cannot be read.
    select receipt_id, source_file, regexp_replace(upper(reference), '[^\pL0-9]', '', 'g') as spelled, amount
    from collections.remittances join (select source_file, max(arrived_at) as arrived_at from input_plain_files group by all)
        using (source_file)
    anti join (select unnest([receipt_id, bank_reference]) as receipt_id from collections.received) using (receipt_id)
    where arrived_at::date >= $as_of - $payment_hold_days::int and coalesce(amount, 1) > 0
), advised as (
    select bill_unit_id, receipt_id, source_file, min(number) as number
    from (
        select bill_unit_id, coalesce(bill_number, bill_id) as number, greatest(total, highest_due) - amount_due as fallen,
            regexp_replace(upper(number), '[^\pL0-9]', '', 'g') as spelled
        from collections.bills where amount_due > 0
    )
    join unanswered_advices using (spelled)
    where not coalesce(fallen >= amount, false)
    group by all
), releasable as (
    select bill_unit_id, 'returned_bill' as kind, format('{} at {}', bill_id, was_less_at) as evidence, format(
        'invoice {} had been paid, in whole or in part, and the export that brings it back may be an older one', bill_id
    ) as reason
    from collections.open_bills where was_less_at is not null
    union all
    select bill_unit_id, 'recent_payment', payment_id,
        format('its invoices do not yet show payment {}, of {}', payment_id, paid_on)
    from collections.unreflected_payments
    union all
    select bill_unit_id, 'receipt', receipt_id,
        format('billing does not yet show the {} that was received on {}', shown(amount), receipt_date)
    from (
        select receipt_id, bill_unit_id from collections.cash_applications where state = 'applied' and unbooked_amount > 0
        union
        select receipt_id, bill_unit_id from collections.receipts where is_waiting
        union
        select receipt_id, bill_unit_id from collections.receipt_matches
        semi join (from collections.receipts where is_waiting) using (receipt_id)
    )
    join (select receipt_id, amount, receipt_date from collections.receipts) using (receipt_id)
    where bill_unit_id is not null
    union all
    select bill_unit_id, 'receipt', format('advice {}', receipt_id),
        format('the advice in {} says that invoice {} is being paid', source_file, number)
    from advised
), found as (
    select bill_unit_id, 'conflict' as kind, format('the sources disagree about {} {}', case feed when 'bills' then 'invoice' when 'bill_units' then 'customer' else feed end, "key") as reason
    from conflicted
    union all
    select bill_unit_id, 'vanished_bill', format('invoice {} is not in {}, {}', bill_id, export.source_file, case export.mode
        when 'unset' then 'and `snapshots` in rules/feeds.yaml does not say whether that means paid'
        when 'unsure' then 'which had rows set aside'
        when 'stream' then 'which ends a later Debezium snapshot'
        else 'which arrived later but may be older; put each export''s date in its name'
    end)
    from vanished
    union all
    select bill_unit_id, 'closed_bill', format('invoice {} was closed on {}, yet has an amount due', bill_id, closed_date)
    from collections.open_bills where closed_date <= $as_of and balance > disputed
    union all
    select bill_unit_id, problem, format('billing has no row for {}', if(problem = 'unknown_unit', 'it', 'its account'))
    from collections.units where problem in ('unknown_unit', 'unknown_account')
    union all
    select bill_unit_id, problem, 'its children owe more than it was billed, and `child_bills` does not say whether that is extra'
    from collections.units where problem = 'child_bills'
    union all
    select bill_unit_id, 'plan', format('it is keeping to a payment plan, whose next instalment is due on {}', min(due_on))
    from collections.instalments where is_in_force and state = 'open' group by bill_unit_id
    union all by name
    from releasable anti join input_releases using (kind, evidence)
)
select bill_unit_id, kind, min(reason) as reason, count(*) as cases,
    to_json(list(evidence order by evidence) filter (evidence is not null))::varchar as evidence
from (
    from found
    union all
    select found.* replace (payer_unit_id as bill_unit_id) from found join collections.payers using (bill_unit_id)
    where payer_unit_id is not null and kind not like 'unknown%'
)
group by all
