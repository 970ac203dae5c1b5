with accounts as (
    select distinct gl_account from cash.merged_transactions
    union
    select distinct gl_account from cash.merged_gl_distributions
)

select distinct gl_account, role
from accounts
join pinned_account_lists as listed
    on case
        when listed.high is not null then in_range(gl_account, listed.low, listed.high)
        when listed.is_prefix then starts_with(upper(gl_account), upper(listed.low))
        else upper(gl_account) = upper(listed.low)
    end
