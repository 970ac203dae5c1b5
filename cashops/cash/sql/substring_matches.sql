create or replace temp table found_matches as
with entries as not materialized (
    select entry_no, upper(gl_account) as gl_account, lower(description) as wording
    from cash.cleaned_transactions
    where description is not null
),

sought as (
    select pattern, gl_account, lower(pattern) as wording from pinned_substrings
)

select pattern, entry_no
from entries
join sought on sought.gl_account is null and contains(entries.wording, sought.wording)
union all
select pattern, entry_no
from entries
join sought on sought.gl_account = entries.gl_account and contains(entries.wording, sought.wording)
