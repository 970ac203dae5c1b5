-- Made first, or the lines of one file are all joined with each other.
with details as materialized (
    select line_id, file_id, counterparty_account, parts, is_return as is_marked
    from read_parquet($bank_line_files)
    join (select file_id, reading from cash.other_files) using (reading)
    join (from cash.bank_line_ids where known_as = line_id) using (file_id, line)
),

candidates as materialized (
    select line_id, booking_date, signed_amount, currency, counterparty, description, reference, bank_id, source_file,
        source_row, counterparty_account, parts, concat_ws(' ', counterparty, description) as said, is_marked
    from cash.bank_transactions
    join details using (line_id, file_id)
    where signed_amount > 0 or signed_amount < 0 and (is_marked or regexp_matches(
        said,
        '(?i)\b(return(ed)?|reversal|unpaid|nsf|dishono|charge.?back|r(ü|ue)ckscheck|r(ü|ue)ck(last|buch|gabe|belast)|retoure|storno|impay|rejet|devoluci|devuelt)'
    ))
),

-- OFX and tables have no code for a return, and say so in the bank's own words.
lines as materialized (
    select *, case
        when is_marked then true
        when signed_amount > 0 or regexp_matches(said, '(?i)\b(fees?|charges?|frais)\b|geb(ü|ue)hr|entgelt') then false
        else regexp_matches(said, '(?i)\b((return(ed)?|unpaid|dishonou?red|nsf) (deposit(ed)? )?(item|check|cheque|chq|direct debit|d/?d)\b'
            || '|(item|check|cheque|chq|deposit|direct debit) (returned|unpaid)|ach return|charge.?back|r(ü|ue)ck(lastschrift|scheck)'
            || '|(ch[eè]que|pr[eé]l[eè]vement) impay|(recibo|cheque) devuelto|devoluci[oó]n (de )?recibo)')
    end as is_return
    from candidates
)

select line_id as receipt_id, booking_date as receipt_date, signed_amount as amount, currency, counterparty as payer,
    counterparty_account as payer_account, nullif(concat_ws(' ', description, reference), '') as reference,
    coalesce(reference, bank_id) as bank_reference, source_file, source_row, is_return
from lines where parts is null
union all
select format('{}/{}', line_id, place), booking_date, part.amount, currency, part.payer, part.account, part.text,
    part.reference, source_file, source_row, is_return
from (select *, unnest(parts) as part, generate_subscripts(parts, 1) as place from lines)
order by receipt_date, receipt_id
