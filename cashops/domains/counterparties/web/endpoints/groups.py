"""Reviewing a group of look-alikes at once."""

from itertools import combinations
from typing import Annotated

from pydantic import Field

from cashops.access import approvals, permissions
from cashops.access.arguments import Number, Reason
from cashops.core import operations
from cashops.core.errors import Refused, counted
from cashops.domains.counterparties.columns import DOMAIN
from cashops.domains.counterparties.master import finding
from cashops.domains.counterparties.review import groups, queue
from cashops.domains.counterparties.review.actions import Different, Same, refuse_clash
from cashops.web.endpoints import Done, change_as_seen, listing, write
from cashops.web.listings import Query, Source, listed
from cashops.web.site import RequestContext

Members = Annotated[list[str], Field(max_length=groups.LARGEST)]


@listing("/counterparties/review-groups", permissions.CLEARED)
def review_groups(context: RequestContext, position: Number | None = None) -> Source:
    """Groups of three or more that may be one counterparty. The first is the one whose answer would settle most."""
    open_version = context.open_version(DOMAIN)
    if "review_groups" not in open_version.version.tables:
        return listed([], position="integer")
    [last] = open_version.rows("select coalesce(max(decision_id), 0) as number from counterparties.decisions")
    with operations.reading(context.project) as db:
        rows, values = queue.group_selection(db, last["number"])
    own = f"from ({rows}) where coalesce(position = $position, true) order by position, records desc, legal_name, 2"
    return Query(open_version, own, values | {"position": position})


@write("/counterparties/decide-group", permissions.ANALYST)
def decide_group(
    context: RequestContext, same: Members, different: Members | None = None, reason: Reason = None
) -> Done:
    """Decide that some are one counterparty, and that others are not that one. If one is refused, none is made."""
    with context.open_version(DOMAIN).cursor() as con:
        ours, others = (
            list(dict.fromkeys(finding.named(con, who).counterparty_id for who in side))
            for side in (same, different or ())
        )
        if not ours or len(ours + others) < 2 or set(ours) & set(others):
            raise Refused(
                "Choose at least one counterparty, and others that are the same as it or different, but not both."
            )
        identified = "select distinct counterparty_id from counterparties.entity_members join counterparties.records"
        identified += " using (record_key) where coalesce(lei, ein, vat, registration_number) is not null"
        among = con.execute(f"{identified} and list_contains(?, counterparty_id) order by 1", [ours]).fetchall()
        for (one,), (other,) in combinations(among, 2):
            refuse_clash(con, one, other, f"{one} and {other}", "leave it out")
    first, *rest = ours
    verdicts = [*((Same, each) for each in rest), *((Different, each) for each in others)]
    actions = [kind(one=first, other=each, reason=reason) for kind, each in verdicts]
    taken = [(action, change_as_seen(context, action)) for action in actions]
    waiting = sum(map(bool, approvals.submit_all(context.project, context.actor, taken, context.now)))
    said = f"Decided that {len(ours)} are the same, and {counted(len(others), 'other')} not."
    return Done(f"{said} {counted(waiting, 'decision')} will take effect on approval." if waiting else said)
