with first_files as (
    select source, min(file_id) as first_file, min(source_extract_date) as first_loaded from input_listing group by source
),
-- Canada, India and Russia have bank codes of nine digits too, which America's check says nothing of.
placed as (
    select spells.* replace (if(fault = 'routing number' and place[:2] not in ('US', 'PR', 'VI', 'GU'), null, fault) as fault)
    from input_spells as spells
    left join (select source, record_id, place from counterparties.records) using (source, record_id)
),
-- A source that sends only changes corrects an account that cannot be right by sending another.
corrected as (
    select faulty.* replace (coalesce(faulty."until", (
        select min(later.since) from placed as later
        where faulty.fault is not null and (later.source, later.record_id) = (faulty.source, faulty.record_id)
            and later.file_id > faulty.file_id
    )) as "until")
    from placed as faulty
),
-- A first load may come as several files. One that gives a record another account is a change, even then.
spells as (
    select
        spells.*, members.counterparty_id,
        file_id = first_file or (
            listing.source_extract_date = first_loaded and not is_complete
            and file_id = min(file_id) over (partition by spells.source, spells.record_id)
        ) as is_first_load,
        md5(concat_ws(chr(31), spells.source, spells.record_id, account_key, routing_key, file_id)) as spell
    from corrected as spells
    join (select file_id, source_extract_date, is_complete from input_listing) as listing using (file_id)
    join first_files on first_files.source = spells.source
    join counterparties.entity_members as members on members.source = spells.source and members.record_id = spells.record_id
),
-- What the record had before, and whether this spell only puts back what it had a moment ago.
earlier as (
    select
        later.spell, arg_max(prior.account_number, (prior.file_id, prior.account_key)) as previous_account,
        arg_max(prior.spell, prior.file_id) filter (
            prior.account_key = later.account_key and prior.routing_key is not distinct from later.routing_key
            and later.since - prior."until" <= $reverted_within_days
        ) as restores
    from spells as later
    join spells as prior on prior.source = later.source and prior.record_id = later.record_id and prior.file_id < later.file_id
    group by later.spell
),
-- The record is left with an account that it had before this one.
reverted as (
    select distinct brief.spell
    from spells as brief
    join spells as prior on prior.source = brief.source and prior.record_id = brief.record_id and prior.file_id < brief.file_id
    join spells as kept on kept.source = prior.source and kept.record_id = prior.record_id and kept.account_key = prior.account_key
    where brief."until" - brief.since <= $reverted_within_days
        and kept.file_id <= brief.until_file and coalesce(kept.until_file > brief.until_file, true)
        and kept.routing_key is not distinct from prior.routing_key
),
-- Any two systems, and any two banks, can both have an account 1001.
shared as (
    select
        ours.spell, string_agg(distinct theirs.counterparty_id, ', ' order by theirs.counterparty_id) as shared_with,
        string_agg(theirs.spell, '' order by theirs.spell) as sharers,
        min(greatest(if(ours.is_first_load, date '1900-01-01', ours.since), if(theirs.is_first_load, date '1900-01-01', theirs.since)))
            as shared_since
    from spells as ours
    join spells as theirs on right('00000000' || theirs.account_key, 8) = right('00000000' || ours.account_key, 8)
    where theirs.counterparty_id != ours.counterparty_id and ours."until" is null and theirs."until" is null and (
        ours.account_key = theirs.account_key and coalesce(ours.routing_key = theirs.routing_key, true)
            and (ours.source = theirs.source or length(ours.account_key) >= 6)
        or is_iban_of(ours.account_key, theirs.routing_key, theirs.account_key)
        or is_iban_of(theirs.account_key, ours.routing_key, ours.account_key)
    )
    group by ours.spell
),
-- A call-back answers the account as it stood. If it is then shared, or taken back, it is asked about again.
described as (
    select
        spells.*, previous_account, restores, shared_with, shared_since, reverted.spell is not null as is_reverted,
        'A-' || upper(spell[:10]) as detail_id, md5(concat(spell, sharers, reverted.spell))[:16] as evidence
    from spells
    left join earlier using (spell)
    left join reverted using (spell)
    left join shared using (spell)
),
called as (
    select described.*, called_by, called_on
    from described
    left join (select distinct on (evidence) * from counterparties.call_backs order by call_back_id) using (evidence)
),
trusted as (
    select spell from called where is_first_load or detail_id in (select detail_id from counterparties.call_backs)
),
judged as (
    select
        *,
        spell not in (from trusted) and coalesce(restores not in (from trusted), true) as is_unverified
    from called
)
select
    detail_id, counterparty_id, legal_name, source, record_id, account_number, routing_number, previous_account, since,
    "until", is_first_load, is_unverified, is_reverted, shared_with, nullif(shared_since, date '1900-01-01') as shared_since,
    fault, evidence, called_by, called_on, source_file, source_sheet, source_row,
    case
        when fault is not null and "until" is null then 'invalid'
        when called_by is null and (is_unverified or is_reverted or shared_with is not null) then 'waiting'
        else 'verified'
    end as state
from judged
join (select counterparty_id, legal_name from counterparties.counterparties) using (counterparty_id)
order by detail_id
