create or replace temp macro ageing_bucket(days) as case
    when days <= 0 then 'current' when days <= 30 then '1-30' when days <= 60 then '31-60'
    when days <= 90 then '61-90' else 'over 90'
end;

-- What a bill's status leaves of its amount. One that is paid keeps a credit, such as an overpayment.
create or replace temp macro owed(amount_due, status) as case
    when status in ('draft', 'void', 'written_off') then 0 when status = 'paid' then least(amount_due, 0) else amount_due
end;

create or replace temp macro is_owed(status) as coalesce(status not in ('paid', 'draft', 'void', 'written_off'), true);

create or replace temp macro is_open(amount_due, disputed) as amount_due != 0 or coalesce(disputed, 0) != 0;

-- Some sources give disputed sums as negatives, and some have taken them off the amount due.
create or replace temp macro balance_of(amount_due, disputed, is_deducted) as
    amount_due + if(is_deducted, abs(coalesce(disputed, 0)), 0);

create or replace temp macro disputed_part(balance, disputed, status) as
    greatest(0, least(balance, coalesce(nullif(abs(disputed), 0), if(status = 'disputed', balance, 0))));

create or replace temp macro action_name(given) as case
    when regexp_matches(given, '(?i)\bun-?suspen|revers|restor|reactivat|\blift|cancel|\bundo') then lower(given)
    when regexp_matches(given, '(?i)write.?off') then 'write_off'
    when regexp_matches(given, '(?i)suspen|inactivat') then 'suspend'
    when regexp_matches(given, '(?i)(^|[^a-z])call|phone') then 'call'
    when regexp_matches(given, '(?i)mail|letter|notice|remind|dunning') then 'email'
    else lower(given)
end;

-- How much of an application an invoice's balance does not show yet. A credit note's runs the other way.
create or replace temp macro unbooked(amount, balance, balance_after, is_booked) as case
    when is_booked then 0
    when amount > 0 then greatest(0, least(amount, balance - balance_after))
    else least(0, greatest(amount, balance - balance_after))
end;

-- How a promise stands that is a plan of one instalment. While the balance is in doubt, none is called broken.
create or replace temp macro promise_state(instalment_state, paid, is_held) as case
    when instalment_state = 'paid' then 'kept' when instalment_state = 'open' or is_held then 'open'
    when paid > 0 then 'partly_kept' else 'broken'
end;
