-- An account as it is compared. A spreadsheet turns 4000 into 4000.0 or 4,000. Any other part after a point is its own.
create or replace temp macro account_key(account) as if(
    regexp_full_match(account, '\d+[.,]00?|\d{1,3}([,''’\p{Z}]\d{3})+([.,]00?)?'),
    regexp_replace(regexp_replace(account, '[.,]00?$', ''), '\D', '', 'g'),
    upper(account)
);

-- Accounts sort with each run of digits as a number, so that 900 is below 5000. With `~` after it, the end of a range
-- takes in its subaccounts, so that 5999-20 is within 5000..5999.
create or replace temp macro account_order(account) as
    regexp_replace(regexp_replace(account_key(account), '(\d+)', repeat('0', 30) || '\1', 'g'), '0*(\d{30})', '\1', 'g');

-- Each run of spaces as one, and accents in one form. Most texts have neither, and the test for that is much the quicker.
create or replace temp macro single_spaced(words) as if(
    contains(words, '  ') or contains(words, chr(9)) or contains(words, chr(10)) or strlen(words) != length(words),
    regexp_replace(nfc_normalize(words), '[\s\p{Z}]+', ' ', 'g'),
    words
);

create or replace temp macro month_of(day) as date_trunc('month', day)::date;

-- An actual month is provisional if the forecast may not learn from it.
create or replace temp macro is_incomplete(month, trained_through, last_actual) as
    month <= last_actual and coalesce(month > trained_through, true);

create or replace temp macro converted(amount, rate) as round(amount::decimal(38, 4) * rate, 2);

-- Account numbers and references are compared without their punctuation, case and leading zeros.
create or replace temp macro bare(code) as nullif(ltrim(regexp_replace(upper(code), '[^\pL\pN]', '', 'g'), '0'), '');

-- The ids of bank lines are made from this, so it must never change.
create or replace temp macro bank_wording(name, description) as
    lower(regexp_replace(concat(name, description), '[^\pL\pN]', '', 'g'));

create or replace temp macro unconverted(amount, rate) as round(amount / rate, 2)::decimal(38, 4);

-- A company's name as it is compared: without case, accents, punctuation or its legal form.
create or replace temp macro party_key(name) as coalesce(nullif(regexp_replace(regexp_replace(
    lower(strip_accents(name)), '[\s,]+(inc|llc|llp|ltd|limited|plc|corp|corporation|co|gmbh|ag|sa|sarl|srl|bv)\.?$', ''
), '[^\pL\pN]', '', 'g'), ''), name);

-- `INV-00123`, `inv 123` and `123 (copy)` are one invoice number.
create or replace temp macro invoice_key(number) as coalesce(nullif(regexp_replace(regexp_replace(regexp_replace(
    lower(number), '^(\W*(invoice|inv|bill|no|nr|re|rg))+|\W*(copy|dup|duplicate)\W*$', '', 'g'
), '(^|\D)0+(\d)', '\1\2', 'g'), '[^\pL\pN]', '', 'g'), ''), number);

-- Who was paid. A description stands in for a name, without the dates and numbers that change each time.
create or replace temp macro payee_key(counterparty, description) as coalesce(party_key(counterparty), nullif(regexp_replace(
    lower(description),
    '\b(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)\b|\PL',
    '', 'g'
), ''));

-- The middle one of the changes between amounts that are `apart` in a list, as a share.
create or replace temp macro typical_change(amounts, apart) as
    list_median(list_transform(amounts[apart + 1:], lambda amount, place: abs(amounts[place] / amount - 1)));
