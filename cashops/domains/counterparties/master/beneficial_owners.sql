with listed as (
    select
        source_people.*, counterparty_id, party_id as owner_id, matched_by,
        coalesce(start_date <= $as_of, true) and coalesce(end_date > $as_of, true) as is_current
    from counterparties.source_people
    join counterparties.people using (person_row)
    join counterparties.entity_members using (record_key)
),

-- One record can list several holdings of one owner, such as two classes of share. They add up.
by_record as (
    select * replace (
        coalesce(sum(ownership_percent) filter (is_current) over holdings, if(is_current, null, ownership_percent))
            as ownership_percent,
        sum(band_from) filter (is_current) over holdings as band_from
    )
    from listed
    window holdings as (partition by record_key, owner_id, role)
    qualify row_number() over (holdings order by is_current desc, end_date desc, start_date, person_row) = 1
),

-- Two records' word on one holding does not. The later counts, and a share that only the other gives is kept.
latest as (
    select * replace (first(ownership_percent ignore nulls) over statements as ownership_percent)
    from by_record
    window statements as (
        partition by counterparty_id, owner_id, role
        order by stated_at desc, end_date is null, ownership_percent desc, person_row
        rows between unbounded preceding and unbounded following
    )
    qualify row_number() over statements = 1
),

parties as (
    select
        owner_id,
        first(name order by name is null, length(name) desc, name) as name,
        first(nationality order by nationality is null, stated_at desc, person_row) as nationality,
        first(date_of_birth order by date_of_birth is null, stated_at desc, person_row) as date_of_birth,
        first(pep_status order by pep_rank(pep_status) desc, pep_status) as pep_status
    from listed
    group by owner_id
)

select
    latest.counterparty_id, owner_id, role,
    coalesce(company.legal_name, parties.name, 'Record ' || owner_record_id, 'Unnamed') as owner_name,
    ownership_percent, band_from, start_date, end_date, is_current, parties.nationality, parties.date_of_birth,
    if(pep_rank(company.pep_status) > pep_rank(parties.pep_status), company.pep_status, parties.pep_status) as pep_status,
    matched_by, source, record_id, source_file, source_sheet, source_row, latest.source_extract_date
from latest
join parties using (owner_id)
left join counterparties.counterparties as company on company.counterparty_id = owner_id
