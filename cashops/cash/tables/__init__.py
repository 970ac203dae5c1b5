"""Every table of the cash domain, declared once."""
