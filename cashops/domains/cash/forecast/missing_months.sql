with loaded as (
    select distinct month_of(cash_date) as month from cash.cleaned_transactions
),

months as (
    select month::date as month, month in (select month from loaded) as is_loaded
    from cash.boundary, unnest(generate_series(first_month, last_actual, interval 1 month)) as each (month)
),

-- A month that is empty in two years is a season, and a ledger with many empty months is just a quiet one.
empty as (
    select month
    from months
    qualify not is_loaded and not list_contains($empty_months::date[], month)
        and count(*) filter (not is_loaded) over (partition by month(month)) = 1
        and count(*) filter (is_loaded) over () >= greatest(5, 0.8 * count(*) over ())
)

select
    empty.month,
    arg_min(other.month, (month(other.month) != month(empty.month), abs(other.month - empty.month), other.month))
        as stand_in
from empty
join months as other on is_loaded and other.month <= (select trained_through from cash.boundary)
group by empty.month
