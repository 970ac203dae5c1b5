"""Every action by name, so that a stored request can be applied when it is approved."""

from cashops.actions.closing import CLOSE, REOPEN
from cashops.actions.connectors import ACCEPT
from cashops.actions.matching import MATCH, UNMATCH
from cashops.actions.retraction import REINSTATE, RETRACT

ACTIONS = {action.name: action for action in (RETRACT, REINSTATE, CLOSE, REOPEN, MATCH, UNMATCH, ACCEPT)}
