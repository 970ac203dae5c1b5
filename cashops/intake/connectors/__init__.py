"""Connectors: they fetch from other systems, keep what came in bronze, and deliver whole files to a feed's inbox."""
