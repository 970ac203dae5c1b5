-- These word the messages of any domain's checks.
create or replace temp macro shown(amount) as format('{:,.2f}', amount::double);

create or replace temp macro place(file, sheet, row_number) as
    concat(file, ', sheet ' || sheet, ', row ' || row_number);

create or replace temp macro counted(number, noun) as format('{:,} {}{}', number, noun, if(number = 1, '', 's'));
