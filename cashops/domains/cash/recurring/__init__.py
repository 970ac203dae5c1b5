"""Payments that recur, found by payee: rent, subscriptions, tax and pay."""
