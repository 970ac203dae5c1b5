with lines as (
    -- Several rows of one receipt in one file are its parts, unless they are the same.
    select distinct receipt_id, receipt_date, amount, currency, payer, payer_account, reference, file_id,
        source_file, min(source_row) over (partition by file_id, receipt_id) as source_row
    from read_parquet($receipt_files) join input_plain_files using (reading)
), shared as (
    from lines qualify count(*) over (partition by file_id, receipt_id, receipt_date) > 1
), repeated as (
    -- A lockbox may give a check's whole amount beside each invoice. Equal rows are parts only if the file has unequal
    -- ones too, or each is for just what its invoice was.
    select file_id, receipt_id, receipt_date
    from shared
    left join (
        select distinct upper(coalesce(bill_number, bill_id)) as number, unnest([total, highest_due]) as billed
        from collections.bills where number in (select upper(reference) from shared)
    ) on number = upper(reference) and billed = amount
    group by file_id, receipt_id, receipt_date
    qualify count(billed) < count(*) and not bool_or(min(amount) != max(amount)) over (partition by file_id)
), listed as (
    select receipt_id, receipt_date, if(bool_or(is_repeated), min(amount), sum(amount))::decimal(18, 4) as amount,
        min(currency) as currency, min(payer) as payer,
        min(payer_account) as payer_account, string_agg(reference, ' ' order by reference) as reference, source_file,
        min(source_row) as source_row, min(file_id) over (partition by receipt_id, receipt_date) as first_file_id
    from lines left join (select *, true as is_repeated from repeated) using (file_id, receipt_id, receipt_date)
    group by receipt_id, receipt_date, file_id, source_file
    qualify file_id = max(file_id) over (partition by receipt_id, receipt_date)
)
select * exclude (first_file_id) replace (
    -- Some systems number each day's receipts afresh.
    if(row_number() over (partition by receipt_id order by first_file_id, receipt_date) = 1, receipt_id,
        format('{} of {}', receipt_id, receipt_date)) as receipt_id
), 'table' as source, null::varchar as bank_reference, false as is_return
from listed where amount != 0 and receipt_date <= $as_of
union all by name
select *, 'bank' as source from input_bank_receipts where receipt_date <= $as_of
