with named as (select distinct (entity, supplier_key, currency) as account from cash.supplier_payments),

-- What has left the lists since its entity's last day in the ledger is paid, and is in no actual yet. Where the ledger ends between
-- two lists, its payments show how much it has. If it never names the supplier, the bill's likely day has to do.
unbooked as (
    select
        gone.* replace (amount_gone as amount_due, if(cash_code in (select cash_code from cash.accounts), cash_code, null) as cash_code),
        greatest(likely_date, data_through + 1, last_day(last_actual) + 1) as paid_on
    from (
        select *, coalesce(paid_date, least(greatest(coalesce(stated_date, due_date), listed_on + 1), gone_by)) as likely_date
        from cash.listed_bills
    ) as gone
    cross join cash.boundary
    left join cash.entity_ledgers using (entity)
    where amount_gone != 0 and gone_by > coalesce(last_date, data_through)
        and (likely_date > coalesce(last_date, data_through) or paid_date is null and (entity, supplier_key, gone.currency) in (select account from named))
        and (entity in (select entity from cash.accounts) or not exists (from cash.entities))
        -- A copy that was removed, or a bill that was numbered anew, is not paid.
        and not exists (
            from cash.listed_bills as kept
            where kept.gone_by is null and kept.status in ('open', 'disputed') and kept.entity is not distinct from gone.entity
                and (kept.supplier_key, invoice_key(kept.bill_id), kept.amount_due) = (gone.supplier_key, invoice_key(gone.bill_id), gone.amount_due)
                and (kept.bill_id != gone.bill_id or kept.due_date = gone.due_date)
        )
),

keyed as (
    select
        *,
        row_number() over (partition by entity, supplier, bill_id, gone_by order by due_date, source_file, source_row) as copy_no,
        concat(entity || '/', supplier, '/', bill_id, if(copy_no > 1, '#' || copy_no, '')) as own_key,
        (entity, supplier_key, currency, gone_by) as debt
    from (from cash.listed_bills where gone_by is null and status in ('open', 'disputed') union all by name from unbooked)
),

-- A held bill that leaves its list is taken as cancelled, unless the list says when it was paid.
listed as (
    select
        *, concat(own_key, ' (paid by ' || gone_by || ')') as bill_key,
        status = 'disputed' or own_key in (select bill_key from input_bill_plans where cash_date is null) as is_held
    from keyed
    where gone_by is null or paid_date is not null or not is_held
),

-- A list is a few days old. What the ledger has paid since is gone, though the list still has it.
paid_since as (
    select debt, amount, row_number() over (partition by debt, amount order by cash_date, transaction_id) as turn
    from (select *, (entity, supplier_key, currency) as account from cash.supplier_payments)
    join (select debt, (entity, supplier_key, currency) as account, max(listed_on) as listed_on from listed group by all) using (account)
    where cash_date > listed_on
),

in_turn as (
    select *, amount_due as amount, row_number() over (partition by debt, amount_due order by is_held, due_date, bill_key) as turn
    from listed
),

unmatched as (
    select
        in_turn.*, sum(amount_due) over (partition by debt order by is_held, due_date, bill_key) as so_far,
        row_number() over (partition by debt order by is_held, due_date, bill_key) as place, coalesce(paid, 0) as paid
    from in_turn
    anti join paid_since using (debt, amount, turn)
    left join (select debt, sum(amount) as paid from paid_since anti join in_turn using (debt, amount, turn) group by all) using (debt)
),

-- The other payments may settle several bills in a row, to the cent.
runs as (
    select opening.debt, min([opening.place, closing.place]) as run
    from unmatched as opening
    join unmatched as closing
        on closing.debt = opening.debt and closing.so_far = opening.so_far - opening.amount_due + opening.paid
    where opening.paid > 0 and closing.place >= opening.place
    group by all
),

-- Or else they go against the oldest bills, and against held ones last.
asked as (
    select
        unmatched.*, amount_due as listed_amount,
        case
            when place between run[1] and run[2] then 0
            when run is not null or amount_due <= 0 then amount_due
            else greatest(least(amount_due, sum(greatest(amount_due, 0)) over (partition by debt order by place) - paid), 0)
        end as owed
    from unmatched
    left join runs using (debt)
    qualify owed != 0
),

{% include "account_lines" %},

last_paid as (
    select
        entity, supplier_key, max((cash_date, amount, parameter))[3] as parameter,
        max((cash_date, amount, cash_code))[3] as cash_code
    from cash.supplier_payments
    where parameter != 'Uncategorized'
    group by all
),

usual_line as (
    select min((-coalesce(paid, 0), parameter))[2] as parameter
    from cash.parameters
    left join (select parameter, sum(weight) as paid from cash.account_shares where direction = 'outflow' group by all)
        using (parameter)
    where if($payables_parameter::varchar is null, forecast = 'ap', lower(parameter) = lower($payables_parameter::varchar))
),

-- A bill belongs on the line where its payment will show, since that is the forecast which it stands in for.
on_lines as (
    select
        asked.*, last_paid.cash_code as last_code,
        coalesce(
            if(by_rule.parameter in (select parameter from cash.account_shares where direction = 'outflow'), by_rule.parameter, null),
            last_paid.parameter, by_rule.parameter, (from usual_line), 'Uncategorized'
        ) as parameter
    from asked
    left join account_lines as by_rule
        on by_rule.gl_account = asked.gl_account and by_rule.entity is not distinct from asked.entity
    left join last_paid on last_paid.supplier_key = asked.supplier_key and last_paid.entity is not distinct from asked.entity
),

usual_accounts as (
    select
        wanted.*,
        min((
            restricted, accounts.currency != wanted.currency, -coalesce(share, 0), main_accounts.place, accounts.cash_code
        ))[5] as usual_code
    from (select distinct entity, parameter, currency from on_lines) as wanted
    join cash.accounts on accounts.entity is not distinct from wanted.entity
    join cash.main_accounts using (cash_code)
    left join cash.account_shares as shares
        on (shares.cash_code, shares.parameter, direction) = (accounts.cash_code, wanted.parameter, 'outflow')
    group by all
)

select
    bill_key, bill_id, supplier, on_lines.entity, bill_date, due_date, owed::decimal(18, 4) as amount_due, on_lines.currency,
    gl_account, description, listed_on, source_file, source_row, supplier_key, stated_date, status, listed_amount, gone_by, paid_on,
    least(due_date - least(coalesce(bill_date, due_date - $terms_days::integer), listed_on), 365) as terms,
    if(section = 'excluded', null, on_lines.parameter) as parameter,
    coalesce(if(exists (from cash.accounts), on_lines.cash_code, null), last_code, usual_code) as cash_code
from on_lines
join cash.parameters using (parameter)
left join usual_accounts as usual
    on (usual.parameter, usual.currency) = (on_lines.parameter, on_lines.currency) and usual.entity is not distinct from on_lines.entity
