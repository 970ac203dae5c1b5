with lines as (
    select
        parsed.* exclude (reading, statement_no, line),
        statements.* exclude (source_row, statement_no),
        lower(regexp_replace(concat(counterparty, description), '[^\pL\pN]', '', 'g')) as wording
    from read_parquet($bank_line_files) as parsed
    join cash.files using (reading)
    join cash.bank_statements as statements using (file_id, statement_no)
),

-- Statement numbers and the bank's ids repeat and change, so a line is known by its day, amount and wording alone.
numbered as (
    select
        *,
        row_number() over (partition by sequence, booking_date, signed_amount, wording order by position, source_row)
            as occurrence
    from lines
),

once as (
    select *
    from numbered
    qualify row_number() over (
        partition by account_key, currency, booking_date, signed_amount, wording, occurrence, format
        order by file_id, position
    ) = 1
),

-- Two formats word one line differently. For each day and amount, the format that shows the most lines is believed.
believed as (
    select account_key, currency, booking_date, signed_amount, min((-lines, first_file, format))[3] as format
    from (
        select account_key, currency, booking_date, signed_amount, format, count(*) as lines, min(file_id) as first_file
        from once
        group by all
    )
    group by all
)

select
    -- People's matches refer to these ids, so this expression must never change.
    left(md5(json_array(account_key, currency, booking_date, signed_amount::varchar, wording)), 16) || '-' || occurrence
        as line_id,
    account, account_key, cash_code, booking_date, value_date, signed_amount, currency,
    description, counterparty, reference, bank_id, source_file, source_row, file_id
from once
semi join believed using (account_key, currency, booking_date, signed_amount, format)
