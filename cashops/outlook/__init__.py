"""Joins the domains, from what each has published."""
