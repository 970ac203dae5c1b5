select format(
    '{}: {} ({}) {}',
    place(source_file, source_sheet, source_row), unique_id, shown(amount),
    case
        when void_date is null then 'is void but has no void date, so it still counts. Add the date.'
        when void_date < cash_date then 'was voided before its own date. Check both dates.'
    end
) as problem
from cash.merged_transactions
where lower(status) in $void_statuses::varchar[] and coalesce(void_date < cash_date, true)
union all
select format(
    '{} has {} with a void date and the status {}, so they still count. If that means void, '
    || 'list it under `statuses.void` in rules/cash/settings.yaml.',
    source_file, counted(count(*), 'row'), coalesce(status, '(blank)')
)
from cash.merged_transactions
where void_date is not null
    and len($void_statuses::varchar[]) > 0
    and coalesce(lower(status), '') not in list_concat($void_statuses::varchar[], $no_cash_statuses::varchar[])
group by source_file, status
order by problem
