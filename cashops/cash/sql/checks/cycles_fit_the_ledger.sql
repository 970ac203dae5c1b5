select distinct format(
    '{} is forecast on {}s, but only {:.0f}% of its recent money moved on those days. '
    || 'Check its weekday and cadence under `forecast` in rules/cash/settings.yaml.',
    parameter, upper(weekday[1]) || weekday[2:], 100 * share_on_run_days
) as problem
from cash.forecast_cycles
where direction = 'outflow' and share_on_run_days < 0.5
order by problem
