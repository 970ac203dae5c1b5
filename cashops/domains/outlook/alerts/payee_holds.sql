select
    payee, counterparty_id, legal_name, since, "until",
    if(is_linked, reason, format('It may be {}. {}', legal_name, reason)) as reason
from outlook.payee_candidates
join input_payment_holds using (counterparty_id)
join (select counterparty_id, legal_name from input_counterparties) using (counterparty_id)
union
select
    payee, null, null, null, null,
    format('The payee has {} hit on the watchlist {}.', if(state = 'open', 'an open', 'a confirmed'), list)
from outlook.payee_hits
join outlook.payee_likenesses using (hit_id, list)
where state != 'cleared'
