-- The roles of each party with a hit, of all that it has a role at, and so on down. `union` ends a cycle.
with recursive
ties as (
    select counterparty_id, owner_id as party_id, owner_name as party_name, role,
        greatest(ownership_percent, band_from) as percent, coalesce(band_from = percent, false) as is_band
    from counterparties.beneficial_owners
    where is_current
),
reached as (
    select party_id from counterparties.party_hits
    union
    select counterparty_id from reached join ties using (party_id)
)
from ties
semi join reached using (party_id)
