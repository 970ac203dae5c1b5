select if(
    state = 'missing',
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
where state = 'missing' or (state = 'changed' and last_paid_on > (select data_through - 31 from cash.boundary))
order by last_paid, recurring_id
