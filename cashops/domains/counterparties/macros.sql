-- Ids and history are stored under these keys, so this expression must never change.
create or replace temp macro key_of(source, id) as (md5_number_lower(source || chr(31) || id) >> 1)::bigint;

create or replace temp macro id_of(prefix, number) as format('{}-{:07d}', prefix, number);

create or replace temp macro number_of(id) as id[strpos(id, '-') + 1:]::bigint;

-- As survivorship ranks them. A value that could not be conformed ranks below only those known to be serious.
create or replace temp macro risk_rank(rating) as
    case rating when 'low' then 0 when 'medium' then 1 when 'high' then 2 when 'critical' then 3
        else if(rating is null, -1, 1.5) end;

create or replace temp macro pep_rank(status) as
    case status when 'none' then 0 when 'pep' then 1 when 'domestic' then 2 when 'international_org' then 3
        when 'foreign' then 4 else if(status is null, -1, 0.5) end;

create or replace temp macro is_abroad(country, home) as
    case when regexp_full_match(country, '[A-Z]{2}') then country != home::varchar end;

-- In many countries an IBAN is the bank's code and the account's number, padded with zeros.
create or replace temp macro is_iban_of(iban, bank, account) as
    regexp_matches(iban, '^[A-Z]{2}[0-9]{2}') and ends_with(iban, account) and ends_with(rtrim(iban[:-length(account) - 1], '0'), rtrim(bank, '0'));
