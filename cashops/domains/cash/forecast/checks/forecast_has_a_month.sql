select 'The ledger has no whole month yet, so the balances ahead count only what is scheduled or billed. '
    || 'Load earlier months to have the rest forecast.' as problem
from cash.forecast_seasonal
where forecast_method = 'zero (no complete month)'
limit 1
