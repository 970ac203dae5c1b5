with conflicts as (
    select feed, "key", kind, version ->> 'bill_unit_id' as bill_unit_id, version ->> 'account_id' as account_id
    from (select *, unnest([change_version, snapshot_version]) as version from collections.merge_conflicts where holds)
), conflicted as (
    select bill_unit_id, feed, "key" from conflicts where bill_unit_id is not null
    union
    select units.bill_unit_id, feed, "key"
    from conflicts join collections.units using (account_id) where conflicts.bill_unit_id is null
), doubted as (
    -- Where an export may lack bills because they were paid, but cannot be trusted to close them.
    select listing.file_id as listed_in, later.export_id, later.source_file, later.mode,
        later.export_rank > listing.export_rank as is_newer
    from pinned_bills_files as listing
    join collections.exports as later on later.ledger = listing.ledger and later.export_id != listing.export_id
    where (later.mode = 'complete' or later.mode = 'unsure' or (later.mode = 'unset' and not $has_bill_changes))
        and if(
            later.export_rank > listing.export_rank,
            later.mode != 'complete',
            later.export_id > listing.file_id and not (later.is_dated and listing.is_dated)
        )
), vanished as (
    select bill_unit_id, bill_id, arg_max(doubted, export_id) as export
    from doubted join collections.open_bills using (listed_in)
    where balance > 0 and (is_newer or export_id > listed_last)
    group by all
), found as (
    select bill_unit_id, 'conflict' as kind, format('the sources disagree about {} {}', feed, "key") as reason
    from conflicted
    union all
    select bill_unit_id, 'vanished_bill', format('bill {} is not in {}, {}', bill_id, export.source_file, case export.mode
        when 'unset' then 'and `snapshots` in rules/feeds.yaml does not say whether that means paid'
        when 'unsure' then 'which had rows in quarantine'
        else 'which arrived later but may be older; put each export''s date in its name'
    end)
    from vanished
    union all
    select bill_unit_id, 'closed_bill', format('bill {} was closed on {}, yet has an amount due', bill_id, closed_date)
    from collections.open_bills where closed_date <= $as_of and balance > disputed
    union all
    select bill_unit_id, 'recent_payment', format(
        'a payment of {} is newer than its bills, until {}',
        unreflected_payment_on, unreflected_payment_on + $payment_hold_days::int
    )
    from collections.bill_summaries where unreflected_payment_on + $payment_hold_days::int > $as_of
    union all
    select bill_unit_id, problem, format('billing has no row for its {}', if(problem = 'unknown_unit', 'unit', 'account'))
    from collections.units where problem in ('unknown_unit', 'unknown_account')
)
select bill_unit_id, kind, min(reason) as reason, count(*) as cases from (
    from found
    union all
    select payer_unit_id, kind, reason from found join collections.payers using (bill_unit_id)
    where payer_unit_id is not null and kind not like 'unknown%'
)
group by all
