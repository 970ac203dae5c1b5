select format(
    'The opening balance is dated {}, but the ledger ends on {}, so balances are blank. '
    || 'Load the transactions in between, or give a balance for an earlier day.',
    $opening_date::date, data_through
) as problem
from cash.boundary
where $opening_date::date is not null and exists (from cash.cash_position_monthly where closing_balance is null)
union all
select format(
    'The opening balance is dated {}, but the ledger starts in {}. Balances assume that nothing moved in between.',
    $opening_date::date, strftime(first_month, '%Y-%m')
)
from cash.boundary
where $opening_date::date < first_month - 7
union all
select format(
    'The opening balance is given by cash code, but not for {}, which is taken to start empty. '
    || 'Add it under `opening_balance.cash_codes`.',
    cash_code
)
from cash.accounts
where opening_amount is null and exists (from cash.accounts where opening_amount is not null)
union all
select format(
    'On {}, the day of the opening balance, {} was on its way under "{}" and in no account, so every balance is out by '
    || 'that much. Date the opening balance on a day when nothing was.',
    $opening_date::date, shown(-sum(signed_amount) filter (cash_date < $opening_date::date)), excluded_reason
)
from cash.cleaned_transactions
where is_transfer and exists (from cash.accounts where opening_amount is not null)
group by excluded_reason
having sum(signed_amount) filter (cash_date < $opening_date::date) != 0
    and sum(signed_amount) filter (cash_date < $opening_date::date + $transfer_days::integer) = 0
order by problem
