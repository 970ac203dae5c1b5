insert into matched
with paired as (
    select unnest([book_no, bank_no]) as unit_no, least(book_no, bank_no) as match_no
    from pairs
    join units as book on book.unit_no = book_no
    join units as bank on bank.unit_no = bank_no
    where (book.account, book.amount) = (bank.account, bank.amount)
        -- Two different check numbers are two different checks, whatever their amounts.
        and not coalesce(book.reference != bank.reference and book.digits = bank.digits, false)
),

found as (
    select coalesce(item_no, unit_no) as item_no, match_no from paired left join batched using (unit_no)
)

select item_no, match_no, $method
from found
where match_no not in (
    select match_no from found join kept_apart using (item_no) group by match_no, decision having count(*) > 1
)
