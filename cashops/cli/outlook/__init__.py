"""The outlook's commands."""
