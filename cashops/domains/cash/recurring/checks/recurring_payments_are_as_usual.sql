select if(
    state != 'changed',
    format(
        '"{}" ({}) was due {} on {}, and the ledger has no such payment. If it has ended, say so (`cashops recurring`).',
        payee, parameter, shown(-next_amount), next_due
    ),
    format(
        '"{}" ({}) was paid {} on {}, where {} was expected. The forecast now expects {}.',
        payee, parameter, shown(-last_paid), last_paid_on, shown(-last_expected), coalesce(shown(-next_amount), 'nothing')
    )
) as problem
from cash.recurring_payments
cross join cash.boundary
where state = 'missing'
    or (state = 'stopped' and data_through - next_due <= 92)
    or (state = 'changed' and data_through - last_paid_on < 31)
order by last_paid, recurring_id
