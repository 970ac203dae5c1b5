"""The `cashops` command."""
