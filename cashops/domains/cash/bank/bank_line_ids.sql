with statements as (
    select
        file_id, statement_no, placed.currency, position, min(file_id) over (partition by sequence) as first_file,
        -- One that names its cash code keeps its lines' ids when the account's number is given later.
        coalesce('code:' || upper(parsed.cash_code), account_key) as account_key
    from read_parquet($statement_files) as parsed
    join cash.other_files as files using (reading)
    join cash.bank_statements as placed using (file_id, statement_no)
),

copies as (
    select
        file_id, line, coalesce(movement_no, -(file_id << 32) - line - 1) as movement_no,
        coalesce(is_shown, true) as is_shown, (first_file, position, source_row) as place,
        -- People's matches refer to these ids, so this expression must never change.
        left(md5(json_array(
            account_key, currency, booking_date, signed_amount::varchar,
            bank_wording(coalesce(name_in_id, counterparty), description)
        )), 16) as hash
    from read_parquet($bank_line_files)
    join cash.other_files as files using (reading)
    join statements using (file_id, statement_no)
    left join cash.bank_overlaps using (file_id, line)
),

-- Equal lines are numbered, withdrawn ones too, so that no line takes over the id of another.
names as (
    select
        movement_no, min((file_id, line)) as arrival,
        hash || '-' || row_number() over (partition by hash order by min((file_id, place))[2], movement_no) as known_as
    from copies
    group by movement_no, hash
)

-- A line keeps the id that it first had, whatever the bank calls it later.
select known_as, arg_min(known_as, arrival) over (partition by movement_no) as line_id, file_id, line
from names
join (from copies where is_shown) using (movement_no)
