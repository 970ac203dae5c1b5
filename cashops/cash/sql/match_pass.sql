insert into matched
with sides as (
    select
        *,
        case if(is_book, $book_by, $bank_by)
            when 'reference' then if(reference is null, null, hash(reference))
            when 'counterparty' then hash(counterparty, amount < 0)
            when 'gl_account' then hash(gl_account, amount < 0)
            when 'day' then hash(amount < 0)
        end as batch
    from open_items
    where reference is not null or not $on_reference
),

-- A unit is one row, or a batch of them. A row that could match one by itself is not tried against batches.
units as (
    select item_no as unit_no, is_book, cash_code, item_date, amount, reference, [item_no] as members
    from sides
    where if(is_book, $book_by, $bank_by) = 'item'
        and item_no not in (select unnest([book_no, bank_no]) from proposed)
    union all
    select
        min(item_no), is_book, cash_code, item_date, sum(amount)::decimal(18, 4),
        if(min(reference) = max(reference), min(reference), null), list(item_no)
    from sides
    where batch is not null
    group by is_book, cash_code, item_date, batch
    having count(*) > 1
),

keyed as (
    select *, hash(cash_code, amount, if($on_reference, reference, null)) as key from units
),

-- Units are counted by day first, so that thousands with one amount cost no more than one.
days as (
    select
        key, item_date,
        count(*) filter (is_book) as book_units, count(*) filter (not is_book) as bank_units,
        min(unit_no) filter (is_book) as book_no, min(unit_no) filter (not is_book) as bank_no
    from keyed
    where key in (select key from keyed group by key having bool_or(is_book) and bool_or(not is_book))
    group by all
),

counted as (
    select
        *,
        sum(bank_units) over ahead as bank_candidates,
        min(bank_no) over ahead as candidate_no,
        sum(book_units) over behind as book_candidates
    from days
    window
        ahead as (partition by key order by item_date range between $before::integer preceding and $after::integer following),
        behind as (partition by key order by item_date range between $after::integer preceding and $before::integer following)
),

-- Each must be the other's only candidate.
pairs as (
    select book.book_no, bank.bank_no
    from (from counted where book_units = 1 and bank_candidates = 1) as book
    join (from counted where book_candidates = 1) as bank on bank.bank_no = book.candidate_no
),

found as (
    select unnest(book.members || bank.members) as item_no, least(book_no, bank_no) as match_no
    from pairs
    join units as book on book.unit_no = book_no
    join units as bank on bank.unit_no = bank_no
    where (book.cash_code, book.amount) = (bank.cash_code, bank.amount)
        -- Two different check numbers are two different checks, whatever their amounts.
        and not coalesce(
            book.reference != bank.reference and length(book.reference) = length(bank.reference)
                and regexp_full_match(book.reference || bank.reference, '\d+'),
            false
        )
)

select item_no, match_no, $method
from found
where match_no not in (
    select match_no from found join kept_apart using (item_no) group by match_no, decision having count(*) > 1
)
