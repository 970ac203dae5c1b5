insert into found_matches
select $pattern, entry_no
from cash.cleaned_transactions
where ($accounts::varchar[] is null or upper(gl_account) in $accounts::varchar[])
    and regexp_matches(description, $regex, 'i')
