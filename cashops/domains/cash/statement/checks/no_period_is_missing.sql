with days as (
    select coalesce(cash_code, 'The ledger ' || ledger) as feed, cash_date, count(*) as rows
    from cash.merged_transactions
    group by all
    union all
    select 'cash/gl_distributions', cash_date, count(*)
    from cash.merged_transactions as transactions
    semi join cash.transaction_legs as legs on (legs.ledger, legs.transaction_id) = (transactions.ledger, unique_id)
    group by all
),

believed as (
    select days.* from days cross join cash.boundary where cash_date <= data_through
),

by_month as (
    select feed, month_of(cash_date) as month, sum(rows) as rows from believed group by all
),

spans as (
    select feed, min(month) as first_month, max(month) as last_month, median(rows) as usual from by_month group by all
),

months as (
    select feed, month::date as month, usual, last_month, coalesce(rows, 0) as rows
    from (
        select spans.*, unnest(generate_series(spans.first_month, last_actual, interval 1 month)) as month
        from spans
        cross join cash.boundary
    )
    left join by_month using (feed, month)
),

-- A month is missing if it has next to nothing, after four months of which at least three were usual.
missing as (
    select feed, month, usual
    from months
    cross join cash.boundary
    window
        by_date as (partition by feed order by month),
        recent as (partition by feed order by month rows between 4 preceding and 1 preceding),
        whole as (partition by feed)
    qualify rows < usual * 0.1 and not (is_provisional and month = last_actual)
        and not list_contains($empty_months::date[], month)
        and count(*) filter (rows >= usual * 0.1) over recent >= 3
        and (lag(rows) over by_date >= usual * 0.1 or month < last_month)
        and avg((rows >= usual * 0.1)::integer) filter (rows > 0 or month <= last_month) over whole >= 0.7
),

gaps as (
    select feed, cash_date, cash_date - lag(cash_date) over (partition by feed order by cash_date) as gap from believed
),

-- A feed with rows on most business days is also missed for a week.
quiet_weeks as (
    select feed, cash_date - gap::integer + 1 as first_date, cash_date - 1 as last_date
    from gaps
    window whole as (partition by feed)
    qualify gap >= 10 and count(*) over whole >= 60 and quantile_disc(gap, 0.95) over whole <= 4
)

select format(
    '{} usually has about {} a month, and has almost none in {}. Is an export missing?',
    feed, counted(usual::bigint, 'row'), strftime(month, '%B %Y')
) as problem
from missing
union all
select format('{} has rows on most days, and none from {} to {}. Is an export missing?', feed, first_date, last_date)
from quiet_weeks
where not exists (from missing where missing.feed = quiet_weeks.feed and month between first_date - 7 and last_date)
    and not list_contains($empty_months::date[], month_of(first_date + ((last_date - first_date) // 2)::integer))
union all
select format(
    'The ledger of {} ends on {}, and the others'' on {}. The forecast allows for what it usually has in those days. Load its newer export.',
    entity, last_date, data_through
)
from cash.entity_ledgers, cash.boundary
where is_behind
order by problem
