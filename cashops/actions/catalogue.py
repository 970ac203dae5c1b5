"""Every action by name, so that a stored request can be applied when it is approved."""

from datetime import datetime

from cashops.actions import approvals
from cashops.actions.actors import Actor
from cashops.actions.audit import Change
from cashops.actions.closing import CLOSE, REOPEN
from cashops.actions.collections import decisions, oversight
from cashops.actions.connectors import ACCEPT
from cashops.actions.diligence import APPROVE_DRIFT, UNPIN
from cashops.actions.identities import DIFFERENT, SAME, UNDO
from cashops.actions.matching import MATCH, UNMATCH
from cashops.actions.retraction import REINSTATE, RETRACT
from cashops.storage.project import Project

ACTIONS = {action.name: action for action in (RETRACT, REINSTATE, CLOSE, REOPEN, MATCH, UNMATCH, ACCEPT)}
ACTIONS |= {action.name: action for action in (*decisions.ACTIONS, *oversight.ACTIONS)}
ACTIONS |= {action.name: action for action in (SAME, DIFFERENT, UNDO, APPROVE_DRIFT, UNPIN)}


def submit(project: Project, actor: Actor, change: Change, now: datetime) -> int | None:
    """Make a change by its action's name, or return the number of its request if it must be approved first."""
    return approvals.submit(project, actor, ACTIONS[change.action], change, now)
