-- How the units in `wanted` stand against the five filters and their profile's threshold, in each currency.
asked as materialized (
    from collections.units semi join wanted using (bill_unit_id)
), members as materialized (
    select bill_unit_id as debtor, bill_unit_id, currency as unit_currency from asked
    union all
    select debtor_unit_id, bill_unit_id, currency from collections.units
    where debtor_unit_id != bill_unit_id and debtor_unit_id in (from wanted) and not exempt
), adjusted as materialized (
    from collections.bill_adjustments semi join members using (bill_unit_id) where remainder > 0 or paused_amount > 0
), summaries as (
    select bill_unit_id, currency, overdue_amount - coalesce(let_go, 0) as overdue_amount,
        disputed_amount + coalesce(raised, 0) as disputed_amount, credit_amount, paid_to_date, written_off_to_date,
        oldest_due_date, bills_changed_at
    from collections.bill_summaries left join (
        select bill_unit_id, currency, sum(remainder) as let_go, sum(paused_amount) as raised
        from adjusted where due_date < $as_of group by all
    ) using (bill_unit_id, currency)
), owed as (
    select debtor as bill_unit_id, currency,
        sum(columns(['overdue_amount', 'disputed_amount', 'credit_amount', 'paid_to_date', 'written_off_to_date'])),
        min(oldest_due_date) as oldest_due_date, max(bills_changed_at) as bills_changed_at
    from members join summaries using (bill_unit_id) group by debtor, currency
), debts as materialized (
    select debtor, coalesce(currency, unit_currency) as currency, bill_id, bill_unit_id, bill_number, bill_date, due_date,
        pay_url, issued_by, balance, (disputed + coalesce(paused_amount, 0))::decimal(18, 4) as disputed
    from members join (
        from collections.open_bills union all by name select null::varchar as pay_url, null::varchar as issued_by where false
    ) using (bill_unit_id)
    left join (select bill_id, remainder, paused_amount from adjusted) using (bill_id)
    where balance > coalesce(remainder, 0)
), situations as materialized (
    select asked.* exclude (currency, profile, profile_from), owed.* exclude (bill_unit_id)
    from asked join owed using (bill_unit_id)
),
{% include "profile_choice.sql" %},
ripening as (
    select debtor, debts.currency, if(due_date < date '9999-01-01', due_date + greatest(entry_days, 1)::int, null) as ripe_on,
        balance, entry_amount,
        sum(balance) over (partition by debtor, debts.currency order by due_date) - credit_amount as so_far,
        hash(bill_id, due_date, balance, disputed) as bill_hash
    from debts join profiled on profiled.bill_unit_id = debtor and profiled.currency = debts.currency
), ripe as (
    select debtor as bill_unit_id, currency, sum(balance) filter (ripe_on <= $as_of) as old_enough,
        min(ripe_on) filter (so_far >= entry_amount) as enters_on, bit_xor(bill_hash) as bills_hash
    from ripening group by all
), standing as (
    select profiled.*, coalesce(old_enough, 0) as old_enough_amount, enters_on,
        hash(bills_hash, credit_amount, paid_to_date, written_off_to_date)::varchar as bills_digest,
        coalesce({% with is_suspended = false %}{% include "filters.sql" %}{% endwith %}, case
            when overdue_amount <= credit_amount then 'no_balance'
            when profile is null then 'no_profile'
            when overdue_amount - credit_amount <= exit_amount or not coalesce(enters_on <= $as_of, false)
                then 'below_threshold'
            else 'eligible'
        end) as verdict
    from profiled left join ripe using (bill_unit_id, currency)
)
