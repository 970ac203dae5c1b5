with named as (
    select cash_code, 'The schedule ' || schedule_id as who, 'schedules' as file from cash.schedules
    union all
    select cash_code, 'The loan ' || loan_id, 'loans' from cash.loans
    union all
    select cash_code, 'The credit line ' || credit_line, 'credit_lines' from cash.credit_lines
    union all
    select funded_from, 'The funding of ' || cash_code, 'accounts' from cash.accounts
)

select
    case
        when cash_code is null then format('{} names no bank account, so its entity is not known (rules/cash/{}.csv).', who, file)
        when currency is null then format('{} names {}, which is not one of your bank accounts (rules/cash/{}.csv).', who, cash_code, file)
        else format('{} is in {}, which has no rate. Add one (rules/cash/rates.csv).', who, currency)
    end as problem
from named
left join cash.accounts using (cash_code)
left join cash.latest_rates using (currency)
where if(cash_code is null, file in ('loans', 'credit_lines') and (select count(*) > 1 from cash.entities), rate is null)
union all
select format(
    '{} is restricted, but the opening balance is one total, so its part is not known. '
    || 'Give the opening balance of each bank account (rules/cash/settings.yaml).',
    cash_code
)
from cash.accounts
where restricted and opening_amount is null and $opening_total::decimal(38, 4) is not null
union all
select format(
    'The opening balance has a date for {}, which is neither a bank account nor an entity (rules/cash/settings.yaml).', whose
)
from input_opening_dates
where whose not in (select cash_code from cash.accounts union all select upper(entity) from cash.entities)
order by problem
