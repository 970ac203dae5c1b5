"""Every action by name, so that a stored request can be applied when it is approved."""

from cashops.actions import retraction

ACTIONS = {action.name: action for action in (retraction.RETRACT, retraction.REINSTATE)}
