with entity_names as (
    select lower(entity) as spelling, entity from cash.entities
    union
    select lower(name), entity from cash.entities where lower(name) not in (select lower(entity) from cash.entities)
),

-- A row that names no entity is that of its bank account, or of its folder, or the only one's.
rows as materialized (
    select
        parsed.* exclude (reading, line, source_sheet, expected_date, entity, cash_code),
        expected_date as stated_date, parsed.entity as stated_entity, upper(parsed.cash_code) as cash_code,
        if(parsed.entity is not null, named.entity, coalesce(
            accounts.entity, of_folder.entity, (select min(entity) from cash.entities having count(*) = 1)
        )) as entity,
        party_key(supplier) as supplier_key, source_file, lists.*
    from read_parquet($bill_files) as parsed
    join cash.other_files as files using (reading)
    join cash.bill_lists as lists using (file_id)
    left join entity_names as named on named.spelling = lower(parsed.entity)
    left join cash.accounts on accounts.cash_code = upper(parsed.cash_code)
    left join entity_names as of_folder on of_folder.spelling = lower(split_part(folder, '/', 3))
),

owned as (select *, coalesce(entity, lower(stated_entity), '') as owner from rows),

-- A list with no rows has no owner, and speaks for every entity.
lists as (from cash.bill_lists left join (select distinct file_id, owner from owned) using (file_id)),

-- A list of several entities is the group's. So is a later one that has several of them, or the same name but for its date.
of_the_group as (
    select earlier.file_id as earlier_id, later.file_id as later_id
    from (from lists qualify count(*) over (partition by file_id) > 1) as earlier
    join lists as later using (folder, owner)
    where later.listed_on > earlier.listed_on
    group by all
    having count(*) > 1 or bool_or(earlier.report = later.report)
),

overlapping as (
    select distinct earlier.file_id as earlier_id, later.file_id as later_id
    from owned as earlier
    join owned as later using (folder, listed_on, owner, supplier_key, bill_id)
    where earlier.place < later.place
),

-- A list replaces what its folder's earlier ones have of its entities, or of none that is known. Two of one day that
-- share no bill are parts of one.
replaced as (
    select earlier.file_id, earlier.owner, min(later.listed_on) as gone_by
    from lists as earlier
    join lists as later on later.folder = earlier.folder and later.place > earlier.place
    left join overlapping on earlier_id = earlier.file_id and later_id = later.file_id
    where (
            coalesce(earlier.owner = later.owner, true) or (earlier.file_id, later.file_id) in (select (earlier_id, later_id) from of_the_group)
            or earlier.owner not in (select entity from cash.entities) and exists (from cash.entities)
        )
        and not (earlier.is_dated and later.is_dated and earlier.listed_on = later.listed_on
            and later.owner is not null and later_id is null)
    group by all
),

-- A list that is replaced on its own day was corrected, and shows no payment.
history as (
    select
        owned.*, gone_by, amount_due < 0 as is_credit, if(gone_by is null, 'Infinity'::double, place) as turn,
        if(status in ('open', 'disputed') and gone_by is distinct from listed_on, abs(amount_due), 0) as open_amount
    from owned
    left join replaced using (file_id, owner)
),

totals as (
    select *, sum(open_amount) over (partition by entity, supplier_key, bill_id, is_credit, turn) as total
    from history
),

-- What no later list has of a bill was paid, unless one calls it void. Of instalments, the first go first.
compared as (
    select
        *,
        turn = max(turn) over bill as is_last,
        max(paid_date) over (partition by entity, supplier_key, bill_id, due_date) as said_paid_on,
        if(gone_by is null or bool_or(status not in ('open', 'disputed', 'paid')) over (bill order by turn desc), 0, greatest(least(
            open_amount,
            sum(open_amount) over (
                partition by entity, supplier_key, bill_id, is_credit, turn order by due_date desc, source_row desc
            ) - coalesce(max(total) over (
                partition by entity, supplier_key, bill_id, is_credit order by turn desc
                range between unbounded preceding and current row exclude group
            ), 0)
        ), 0)) as fall
    from totals
    window bill as (partition by entity, supplier_key, bill_id)
)

select
    compared.* exclude (file_id, owner, folder, report, is_dated, place, is_credit, turn, open_amount, total, said_paid_on, fall) replace (
        coalesce(compared.currency, entities.currency, $currency) as currency,
        if(not is_last and said_paid_on <= gone_by, said_paid_on, paid_date) as paid_date
    ),
    if(is_credit, -fall, fall)::decimal(18, 4) as amount_gone
from compared
left join cash.entities using (entity)
where is_last or fall > 0
